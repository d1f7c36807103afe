package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A mergeScheduler runs merges in the background. It has two lanes, so that
// small segments do not pile up behind a long merge.
type mergeScheduler struct {
	store  *Store
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	idle    sync.Cond
	busy    map[*segmentFile]bool
	running int
	paused  int
	failure error
}

const mergeLanes = 2

func (m *mergeScheduler) start(s *Store) {
	m.store, m.busy, m.idle.L = s, map[*segmentFile]bool{}, &m.mu
	m.ctx, m.cancel = context.WithCancel(context.Background())
}

// wake starts the merges that the latest commit calls for.
func (m *mergeScheduler) wake() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fillLanes()
}

func (m *mergeScheduler) fillLanes() {
	for m.running < mergeLanes && m.paused == 0 && m.ctx.Err() == nil {
		snapshot, err := m.store.Snapshot()
		if err != nil {
			return
		}
		free := slices.DeleteFunc(slices.Clone(snapshot.Segments), func(s *Segment) bool { return m.busy[s.segmentFile] })
		inputs := pickMerge(free, backgroundWidth)
		for _, s := range inputs {
			s.holders.Add(1)
			m.busy[s.segmentFile] = true
		}
		if snapshot.Release(); inputs == nil {
			return
		}
		m.running++
		go m.run(inputs)
	}
}

func (m *mergeScheduler) run(inputs []*Segment) {
	err := m.store.merge(m.ctx, inputs)
	releaseAll(inputs)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range inputs {
		delete(m.busy, s.segmentFile)
	}
	m.running--
	if m.failure = err; err == nil { // a failed merge is tried again after the next commit
		m.fillLanes()
	}
	m.idle.Broadcast()
}

func (m *mergeScheduler) waitUntilIdle() {
	for m.running > 0 {
		m.idle.Wait()
	}
}

// stop ends all merging, at once or when nothing is left to merge.
func (m *mergeScheduler) stop(atOnce bool) error {
	if atOnce {
		m.cancel()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waitUntilIdle()
	if m.cancel(); m.failure == nil || errors.Is(m.failure, context.Canceled) {
		return nil
	}
	return fmt.Errorf("merging segments: %w", m.failure)
}

// pause waits for the running merges and starts none until resume is called.
func (m *mergeScheduler) pause() (resume func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.paused++
	m.waitUntilIdle()
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.paused--
		m.fillLanes()
	}
}

// merge commits one segment in place of inputs, which the caller holds.
func (s *Store) merge(ctx context.Context, inputs []*Segment) error {
	result, err := mergeSegments(ctx, s.fs, inputs)
	if err != nil {
		return err
	}
	defer result.output.release()
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.endTurn()
	current := s.current.Load()
	return s.commit(current.Schema, result.replaceIn(current.Segments))
}

// Compact merges the index into one segment with no deleted records.
func (s *Store) Compact(ctx context.Context) error {
	if s.options.ReadOnly {
		return ErrReadOnly
	}
	s.compacting.Lock()
	defer s.compacting.Unlock()
	defer s.merges.pause()()
	snapshot, err := s.Snapshot()
	if err != nil {
		return err
	}
	defer snapshot.Release()
	if n := len(snapshot.Segments); n == 0 || (n == 1 && snapshot.Segments[0].Deleted == nil) {
		return nil
	}
	return s.merge(ctx, snapshot.Segments)
}

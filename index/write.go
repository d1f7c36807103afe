package index

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/zones"
)

// LoadOptions tune a load. The zero value adds records and stops at a bad one.
type LoadOptions struct {
	// Schema overrides the saved schema in what it sets. When that changes how
	// existing records are indexed, they are indexed again in the same commit.
	Schema *zones.Schema
	// ID names the id field, as Schema.ID does.
	ID string
	// Replace drops every record that the load does not bring. With a Schema,
	// it drops the saved schema too.
	Replace bool
	// SkipBad, if set, is given each bad record in order, and the load goes on
	// unless it returns an error. It runs on another goroutine than the source.
	SkipBad func(*loaders.Error) error
}

// A Report says what a write did.
type Report struct {
	Added    int `json:"added"`
	Replaced int `json:"replaced"`
	Patched  int `json:"patched"`
	Deleted  int `json:"deleted"`
	Skipped  int `json:"skipped"`
	// IDField is empty when the ids came from outside the records.
	IDField string `json:"id_field,omitempty"`
	// Numbered reports that no record had an id, so they are numbered from 1.
	Numbered bool `json:"numbered,omitempty"`
	// Fields are those that the records had, in order of name.
	Fields []FieldReport `json:"fields,omitempty"`
	// Notes tell what inference left undecided, and how to decide it.
	Notes []string `json:"notes,omitempty"`
}

// A FieldReport describes one field of a load.
type FieldReport struct {
	Name string     `json:"name"`
	Type zones.Type `json:"type"`
	// Others counts the values of another type, which are kept as text.
	Others int `json:"others,omitempty"`
}

// Load applies a stream of records as one commit, on all cores. If it fails,
// the index is as it was. Other writes wait for it, so the source and SkipBad
// may read the index, but must not write to it or close it. A panic in either
// is returned as an error.
func (s *Store) Load(ctx context.Context, source loaders.Source, options LoadOptions) (Report, error) {
	if s.options.ReadOnly {
		return Report{}, ErrReadOnly
	}
	if err := s.takeTurn(ctx); err != nil {
		return Report{}, err
	}
	defer s.endTurn()
	var report Report
	err := s.transact(ctx, options, func(t *transaction) error {
		t.mayNumber = !t.rebuilding && len(t.segments) == 0 // during a rebuild, workers already change the segments
		t.summary = &report
		return t.addAll(ctx, source, &report)
	})
	if err != nil {
		return Report{}, err
	}
	return report, nil
}

// A Step is one part of a batch: records, or a choice of records to delete.
type Step struct {
	Records []loaders.Record
	// Delete returns the ids to delete, given the state after the steps before.
	// It may be called more than once, and must not write to the index.
	Delete func(context.Context, *Snapshot) ([]string, error)
}

type queuedWrite struct {
	ctx    context.Context
	steps  []Step
	report Report
	err    error
	done   chan struct{}
}

type writeQueue struct {
	mu      sync.Mutex
	waiting []*queuedWrite
}

// Write applies steps in order, all or none. Writes that wait at the same time
// share a commit, but not a fate.
func (s *Store) Write(ctx context.Context, steps []Step) (Report, error) {
	if s.options.ReadOnly {
		return Report{}, ErrReadOnly
	}
	w := &queuedWrite{ctx: ctx, steps: steps, done: make(chan struct{})}
	s.queue.mu.Lock()
	s.queue.waiting = append(s.queue.waiting, w)
	s.queue.mu.Unlock()
	select {
	case s.turn <- struct{}{}:
		defer s.endTurn()
		s.writeTogether(s.queue.take(nil))
	case <-ctx.Done():
		if s.queue.take(w) != nil {
			return Report{}, ctx.Err()
		}
		<-w.done // it is already being committed
	case <-w.done:
	}
	return w.report, w.err
}

// take removes and returns one write, if it still waits, or for nil all of them.
func (q *writeQueue) take(only *queuedWrite) (taken []*queuedWrite) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(w *queuedWrite) bool {
		if only == nil || w == only {
			taken = append(taken, w)
			return true
		}
		return false
	})
	return taken
}

func (s *Store) writeTogether(writes []*queuedWrite) {
	if len(writes) == 0 {
		return
	}
	ctx := context.Background()
	if len(writes) == 1 {
		ctx = writes[0].ctx
	}
	err := s.transact(ctx, LoadOptions{}, func(t *transaction) error {
		for _, w := range writes {
			w.report = Report{}
			if err := t.addSteps(w); err != nil {
				return err
			}
		}
		return nil
	})
	if _, isCommon := errors.AsType[commitFailure](err); err != nil && !isCommon && len(writes) > 1 {
		s.writeTogether(writes[:len(writes)/2]) // finds the bad write in few tries
		s.writeTogether(writes[len(writes)/2:])
		return
	}
	for _, w := range writes {
		if w.err = err; err != nil {
			w.report = Report{}
		}
		close(w.done)
	}
}

func (t *transaction) addSteps(w *queuedWrite) error {
	for _, step := range w.steps {
		err := w.ctx.Err()
		for i := 0; i < len(step.Records) && err == nil; i++ {
			err = t.add(change{Record: step.Records[i], report: &w.report})
		}
		if err == nil && step.Delete != nil {
			err = t.deleteWhere(w.ctx, step.Delete, &w.report)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/zonalsearch/zonal/loaders"
)

// isolate runs work that calls the user's code on a goroutine of its own, and
// sends its error. A panic is an error too: it may come on a worker, or while
// other callers wait for a shared commit, where the user cannot recover it.
func isolate(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() {
		err := errors.New("a callback ended its goroutine")
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic during a write: %v\n\n%s", cause, debug.Stack())
			}
			done <- err
		}()
		err = work()
	}()
	return done
}

// addAll adds a stream. When ctx ends while the stream is stalled, it leaves the
// stream behind, to be stopped at its next record.
func (t *transaction) addAll(ctx context.Context, source loaders.Source, report *Report) error {
	const patience = 100 * time.Millisecond // a stream that is not stalled ends first
	var gate sync.Mutex
	add := func(record loaders.Record, err error) error {
		gate.Lock()
		defer gate.Unlock()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return t.addRead(record, err, report)
	}
	done := isolate(func() error {
		for record, err := range source {
			if err := add(record, err); err != nil {
				return err
			}
		}
		return nil
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(patience):
	}
	gate.Lock() // from here on, the stream cannot touch the transaction
	defer gate.Unlock()
	return ctx.Err()
}

// addRead adds what a stream yielded. An error of the stream's own waits its
// turn, so that the first bad line is the one reported.
func (t *transaction) addRead(record loaders.Record, readErr error, report *Report) error {
	if err := t.add(change{Record: record, report: report, err: readErr}); err != nil || readErr == nil {
		return err
	}
	if bad, ok := errors.AsType[*loaders.Error](readErr); ok && bad.Skippable && t.options.SkipBad != nil {
		return nil
	}
	return cmp.Or(t.drain(), readErr)
}

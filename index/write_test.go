package index_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
	"github.com/zonalsearch/zonal/zones"
)

func TestABatchSeesItsOwnChanges(t *testing.T) {
	for _, options := range []index.Options{{}, {MemoryBudget: 1}} {
		s, _ := newStore(t, options)
		succeed(t, write(s, put(`{"id":1,"a":1}`), put(`{"id":2,"a":2}`)))
		report, err := s.Write(t.Context(), []index.Step{
			{Records: []loaders.Record{put(`{"id":3,"a":3}`), patch(`{"id":3,"b":1}`), patch(`{"id":3,"a":9}`), drop("1"), put(`{"id":1,"c":1}`)}},
			{Records: []loaders.Record{patch(`{"id":1,"b":2}`), patch(`{"id":2,"a":20}`), drop("nobody")}},
			dropWhere(query.AtLeast("a", 10)),
			{},
		})
		succeed(t, err)
		equal(t, index.Report{Added: 2, Patched: 4, Deleted: 2}, report)
		equal(t, map[string]string{"1": `{"id":1,"c":1,"b":2}`, "3": `{"id":3,"a":9,"b":1}`}, texts(t, s))
		equal(t, true, errors.Is(write(s, drop("1"), patch(`{"id":1,"b":3}`)), index.ErrNotFound))
	}
}

// mostlyNumbers makes a field look like text in its first record only.
func mostlyNumbers(format string) []loaders.Record {
	records := []loaders.Record{put(fmt.Sprintf(format, 0, `"none"`))}
	for i := 1; i < 30; i++ {
		records = append(records, put(fmt.Sprintf(format, i, fmt.Sprint(i))))
	}
	return records
}

func TestADeleteByQuerySeesTheTypesThatTheBatchSettlesOn(t *testing.T) {
	s, _ := newStore(t, index.Options{MemoryBudget: 1})
	report, err := s.Write(t.Context(), []index.Step{{Records: mostlyNumbers(`{"id":%d,"size":%s}`)}, dropWhere(query.AtMost("size", 20))})
	succeed(t, err)
	equal(t, index.Report{Added: 30, Deleted: 20}, report)
}

func TestNumberedIDsOutlastRebuilds(t *testing.T) {
	s, _ := newStore(t, index.Options{MemoryBudget: 1})
	succeed(t, load(s, index.LoadOptions{}, mostlyNumbers(`{"n":%d,"size":%s}`)...))
	succeed(t, write(s, drop("1"), patch(`{"id":3,"size":7}`)))
	want := texts(t, s)
	equal(t, `{"n":2,"size":7}`, want["3"])
	succeed(t, load(s, index.LoadOptions{Schema: &zones.Schema{Language: "none"}}))
	equal(t, want, texts(t, s))
	failWith(t, load(s, index.LoadOptions{}, put(`{"n":1}`)), `no "id"`)
}

func TestAFailedSchemaChangeLosesNoRecord(t *testing.T) {
	s, _ := newStore(t, tight)
	succeed(t, write(s, lamps(0, 30)...))
	want := texts(t, s)
	failWith(t, load(s, index.LoadOptions{ID: "title"}), "4 of the records would be lost")
	failWith(t, load(s, index.LoadOptions{ID: "sku"}), `"sku"`)
	asNumber := &zones.Schema{Fields: map[string]zones.Field{"title": {Type: zones.Number}}}
	failWith(t, load(s, index.LoadOptions{Schema: asNumber, SkipBad: func(*loaders.Error) error { return nil }}), `"title"`)
	equal(t, want, texts(t, s))
}

func TestAnEmptyOrFailedFeedReplacesNothing(t *testing.T) {
	s, _ := newStore(t, tight)
	succeed(t, write(s, lamps(0, 3)...))
	want := texts(t, s)
	failWith(t, load(s, index.LoadOptions{Replace: true}), "no good record")
	failWith(t, load(s, index.LoadOptions{Replace: true, SkipBad: func(*loaders.Error) error { return nil }}, put("{")), "no good record")
	_, err := s.Load(t.Context(), func(yield func(loaders.Record, error) bool) {
		stream(lamps(10, 90)...)(yield)
		yield(loaders.Record{}, errInjected)
	}, index.LoadOptions{Replace: true})
	equal(t, true, errors.Is(err, errInjected))
	equal(t, want, texts(t, s))
}

func TestACallbackThatPanicsFailsOnlyItsWrite(t *testing.T) {
	for want, leave := range map[string]func(){"boom": func() { panic("boom") }, "ended its goroutine": runtime.Goexit} {
		s, _ := newStore(t, tight)
		_, err := s.Load(t.Context(), func(yield func(loaders.Record, error) bool) {
			stream(lamps(0, 60)...)(yield)
			leave()
		}, index.LoadOptions{})
		failWith(t, err, want)
		skip := func(*loaders.Error) error { leave(); return nil }
		failWith(t, load(s, index.LoadOptions{SkipBad: skip}, slices.Insert(lamps(0, 60), 30, put("{"))...), want)
		choose := func(context.Context, *index.Snapshot) ([]string, error) { leave(); return nil, nil }
		_, err = s.Write(t.Context(), []index.Step{{Records: lamps(0, 20), Delete: choose}})
		failWith(t, err, want)
		succeed(t, write(s, lamps(0, 1)...))
		equal(t, 1, len(texts(t, s)))
	}
}

func TestCallbacksMayReadTheIndex(t *testing.T) {
	s, _ := newStore(t, tight)
	succeed(t, write(s, lamps(0, 20)...))
	_, err := s.Load(t.Context(), func(yield func(loaders.Record, error) bool) {
		result, err := search(s, query.Request{Limit: 20})
		for i := 0; err == nil && i < len(result.Hits) && yield(patch(`{"price":1,"id":`+result.Hits[i].ID+`}`), nil); i++ {
		}
		yield(put("{"), err)
	}, index.LoadOptions{SkipBad: func(*loaders.Error) error { return s.Check(t.Context()) }})
	succeed(t, err)
	result, err := search(s, query.Request{Query: query.Equal("price", 1)})
	succeed(t, err)
	equal(t, 20, result.Total)
}

// stall starts a load that holds the right to write until resume is called.
func stall(ctx context.Context, s *index.Store) (resume func() (wantsMore bool), done <-chan error) {
	stalled, resumed, answer, result := make(chan struct{}), make(chan struct{}), make(chan bool), make(chan error, 1)
	go func() {
		_, err := s.Load(ctx, func(yield func(loaders.Record, error) bool) {
			stream(lamps(100, 130)...)(yield)
			close(stalled)
			<-resumed
			answer <- yield(lamps(130, 131)[0], nil)
		}, index.LoadOptions{})
		result <- err
	}()
	<-stalled
	return func() bool { close(resumed); return <-answer }, result
}

func TestCancellingLeavesAStalledSourceBehind(t *testing.T) {
	s, _ := newStore(t, tight)
	ctx, cancel := context.WithCancel(t.Context())
	resume, done := stall(ctx, s)
	cancel()
	equal(t, true, errors.Is(<-done, context.Canceled))
	succeed(t, write(s, lamps(0, 1)...))
	equal(t, false, resume())
	equal(t, 1, len(texts(t, s)))
}

func TestACancelledWriteChangesNothing(t *testing.T) {
	s, _ := newStore(t, index.Options{})
	resume, done := stall(t.Context(), s)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for s.WaitingWrites() == 0 {
			runtime.Gosched()
		}
		cancel()
	}()
	_, waiting := s.Write(ctx, []index.Step{{Records: lamps(0, 1)}})
	resume()
	succeed(t, <-done)
	_, late := s.Write(ctx, []index.Step{{Records: lamps(0, 1)}})
	_, loading := s.Load(ctx, stream(lamps(0, 1)...), index.LoadOptions{})
	for _, err := range []error{waiting, late, loading, s.Compact(ctx), s.Check(ctx), s.Backup(ctx, t.TempDir())} {
		equal(t, true, errors.Is(err, context.Canceled))
	}
	equal(t, 31, len(texts(t, s)))
}

func TestALongStreamOfPatchesAppliesInOrder(t *testing.T) {
	s, _ := newStore(t, index.Options{MemoryBudget: 1 << 20})
	h := historian{rand.New(rand.NewPCG(11, 11)), catalog{}, 1500}
	succeed(t, h.replacement().run(s))
	var records []loaders.Record
	for range 5000 {
		records = append(records, h.change())
	}
	succeed(t, load(s, index.LoadOptions{}, records...))
	equal(t, h.now, catalogOf(t, s))
}

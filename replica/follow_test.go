package replica_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/replica"
)

func TestReplicasShareHitsScoresAndCursors(t *testing.T) {
	p := newPlace(t)
	w := p.writer(t.TempDir())
	w.publish()
	early := p.follow(t.TempDir())
	for i := range 12 {
		var batch zonal.Batch
		for j := range 5 {
			batch.Put(fmt.Sprintf(`{"id": "%d", "title": "shoe %s"}`, 4*i+j, "red blue green"[:3+(i*j)%12]))
		}
		_, err := w.ix.Apply(t.Context(), batch.Delete(fmt.Sprint(i)))
		must(t, err)
		w.publish()
		must(t, early.Sync(t.Context()))
	}
	late := p.follow(t.TempDir())
	request := zonal.Request{Text: "red shoe", Limit: 1000}
	want, err := w.ix.Search(t.Context(), request)
	must(t, err)
	var got []zonal.Hit
	request.Limit = 3
	for page := 0; page == 0 || request.After != ""; page++ {
		result, err := []*replica.Replica{early, late}[page%2].Index().Search(t.Context(), request)
		must(t, err)
		got, request.After = append(got, result.Hits...), result.Next
	}
	if diff := cmp.Diff(want.Hits, got); diff != "" || len(got) < 9 {
		t.Errorf("%d hits, by turns from two replicas (-writer +replicas):\n%s", len(got), diff)
	}
}

func TestSearchesSeeWholeGenerationsWhileFilesChange(t *testing.T) {
	p := newPlace(t)
	w := p.writer(t.TempDir())
	w.publish()
	cache := t.TempDir()
	r, err := replica.Follow(t.Context(), p.remote, cache, replica.FollowOptions{Interval: time.Millisecond})
	must(t, err)
	defer func() { must(t, r.Close()) }()
	const step, last = 7, 140
	searched := background(func() error {
		for seen := 0; seen < last; time.Sleep(100 * time.Microsecond) {
			result, err := r.Index().Search(t.Context(), zonal.Request{Text: "shoe"})
			if err != nil {
				return err
			}
			if result.Total%step != 0 || result.Total < seen {
				return fmt.Errorf("saw %d records after %d", result.Total, seen)
			}
			seen = result.Total
		}
		return nil
	})
	for i := 0; i < last; i += step {
		w.put(numbered(i, i+step)...).publish()
	}
	must(t, searched())
	must(t, r.Sync(t.Context()))
	if files := segmentsIn(t, cache); len(files) != 1 {
		t.Errorf("the cache holds %q, want one segment", files)
	}
	wantError(t, r.Index().Put(t.Context(), `{"id": "x"}`), zonal.ErrReadOnly)
}

func TestReplicaServesAndRestartsWhileTheStoreIsDown(t *testing.T) {
	p := newPlace(t)
	w, way, cache := p.published(), p.otherWay(), t.TempDir()
	r := way.follow(cache)
	must(t, r.Close())
	wantError(t, r.Sync(t.Context()), zonal.ErrClosed)
	hourAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(filepath.Join(cache, "zonal.manifest"), hourAgo, hourAgo))
	way.Break(deny)
	published := w.put("c").publish()
	r = way.follow(cache)
	wantMessage(t, r.Sync(t.Context()), "AccessDenied")
	wantIDs(t, r.Index(), "a", "b")
	if s := r.Status(); s.Err == nil || s.Lag < time.Hour || s.Generation >= published.Generation {
		t.Errorf("while down, the status is %+v", s)
	}
	way.Break(nil)
	must(t, r.Sync(t.Context()))
	wantIDs(t, r.Index(), "a", "b", "c")
	if s := r.Status(); s.Err != nil || s.Lag >= time.Hour || s.Generation != published.Generation || s.Published != s.Generation {
		t.Errorf("when up again, the status is %+v", s)
	}
}

func TestBadObjectIsNeverServedAndCanBeRepaired(t *testing.T) {
	for name, change := range map[string]func([]byte) []byte{
		"flipped":   flip,
		"cut short": func(data []byte) []byte { return data[:len(data)-1] },
		"longer":    func(data []byte) []byte { return append(data, 0) },
		"empty":     func([]byte) []byte { return []byte{} },
		"missing":   func([]byte) []byte { return nil },
	} {
		for _, isHead := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, head %v", name, isHead), func(t *testing.T) {
				p := newPlace(t)
				w, way := p.published(), p.otherWay()
				r := way.follow(t.TempDir())
				way.Break(deny)
				wantMessage(t, r.Sync(t.Context()), "AccessDenied")
				before := p.store.Keys("shop/files/")
				w.pad().put("c").publish()
				key, repair := "shop/current", w.TakeOver
				if !isHead {
					key = slices.DeleteFunc(p.store.Keys("shop/files/"), func(key string) bool { return slices.Contains(before, key) })[0]
					repair = w.Repair
				}
				p.store.Change(key, change)
				way.Break(nil)
				if err := r.Sync(t.Context()); name == "missing" {
					wantMessage(t, err, "s3://zonal/shop")
				} else {
					wantError(t, err, zonal.ErrDamaged)
					wantMessage(t, err, key)
				}
				wantIDs(t, r.Index(), "a", "b")
				_, err := repair(t.Context())
				must(t, err)
				must(t, r.Sync(t.Context()))
				wantIDs(t, r.Index(), "a", "b", "c")
			})
		}
	}
}

func TestWholeSegmentUnderAnotherNameIsRefused(t *testing.T) {
	p := newPlace(t)
	p.published().put("c").publish()
	foreign, err := os.ReadFile(segmentsIn(t, p.writer(t.TempDir()).put("x").dir)[0])
	must(t, err)
	for _, key := range p.store.Keys("shop/files/") {
		p.store.Change(key, func([]byte) []byte { return foreign })
	}
	_, err = replica.Follow(t.Context(), p.remote, t.TempDir(), replica.FollowOptions{})
	wantError(t, err, zonal.ErrDamaged)
}

func TestDamagedCacheIsFetchedAgain(t *testing.T) {
	p := newPlace(t)
	p.published().pad().put("b").publish()
	cache := t.TempDir()
	must(t, p.follow(cache).Close())
	for _, path := range []string{segmentsIn(t, cache)[0], filepath.Join(cache, "zonal.manifest")} {
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, flip(data), 0o666))
		r := p.follow(cache)
		wantIDs(t, r.Index(), "a", "b")
		must(t, r.Index().Store().Check(t.Context()))
		must(t, r.Close())
	}
}

func TestReplicaSlowerThanTheRetentionMovesOn(t *testing.T) {
	p := newPlace(t)
	w, way := p.published(), p.otherWay()
	fault, arrived, resume := hold()
	way.Break(on(http.MethodGet, ".zseg", fault))
	var r *replica.Replica
	cache := t.TempDir()
	followed := background(func() (err error) {
		r, err = replica.Follow(t.Context(), way.remote, cache, replica.FollowOptions{})
		return err
	})
	<-arrived
	w.put("c").publish()
	cleaner := replica.NewPublisher(w.ix, p.remote, replica.PublishOptions{Retention: time.Nanosecond})
	for want := range 2 {
		if removed, err := cleaner.Clean(t.Context()); removed != want || err != nil {
			t.Errorf("removed %d, %v; want %d", removed, err, want)
		}
	}
	close(resume)
	must(t, followed())
	wantIDs(t, r.Index(), "a", "b", "c")
	must(t, r.Close())
}

func TestFoldersThatHoldSomethingElseAreLeftAlone(t *testing.T) {
	p := newPlace(t)
	_, err := replica.Follow(t.Context(), p.remote, t.TempDir(), replica.FollowOptions{})
	wantError(t, err, replica.ErrNotPublished)
	w := p.published().put("unpublished")
	must(t, w.ix.Close())
	_, err = replica.Follow(t.Context(), p.remote, w.dir, replica.FollowOptions{})
	wantMessage(t, err, "holds other files")
	_, err = replica.Restore(t.Context(), p.remote, w.dir, replica.RestoreOptions{TakeOver: true})
	wantMessage(t, err, "holds other files")
	w = p.writer(w.dir)
	wantIDs(t, w.ix, "a", "b", "unpublished")
	w.publish()

	cache := t.TempDir()
	p.follow(cache)
	_, err = replica.Follow(t.Context(), p.remote, cache, replica.FollowOptions{})
	wantError(t, err, zonal.ErrLocked)
	_, err = replica.Follow(t.Context(), p.Remote(t, "other"), cache, replica.FollowOptions{})
	wantMessage(t, err, "holds a copy of s3://zonal/shop")
}

func TestFirstToPublishAfterARestoreIsTheWriter(t *testing.T) {
	for name, restoredFirst := range map[string]bool{"the restored copy": true, "the original": false} {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t)
			first, dir := p.published(), filepath.Join(t.TempDir(), "new", "shop.zonal")
			_, err := replica.Restore(t.Context(), p.remote, dir, replica.RestoreOptions{})
			must(t, err)
			second := p.writer(dir)
			must(t, second.ix.Store().Check(t.Context()))
			if restoredFirst {
				first, second = second, first
			}
			first.put("c").publish()
			second.put("x").put("y").wantRefusal(replica.ErrFenced)
			p.wantPublished("a", "b", "c")
		})
	}
}

func TestTakeOverKeepsWhatIsPublishedDuringTheRestore(t *testing.T) {
	p := newPlace(t)
	old, way, dir := p.published(), p.otherWay(), t.TempDir()
	fault, arrived, resume := hold()
	way.Break(on(http.MethodPut, "/current", fault))
	restored := background(func() error {
		_, err := replica.Restore(t.Context(), way.remote, dir, replica.RestoreOptions{TakeOver: true})
		return err
	})
	<-arrived
	old.put("c").publish()
	close(resume)
	must(t, restored())
	old.put("late").wantRefusal(replica.ErrFenced)
	p.writer(dir).put("d").publish()
	p.wantPublished("a", "b", "c", "d")
}

func TestInterruptedRestoreStopsNoWriterAndCanBeRunAgain(t *testing.T) {
	p := newPlace(t)
	old, way, dir := p.published(), p.otherWay(), t.TempDir()
	fault, arrived, _ := hold()
	way.Break(on(http.MethodGet, ".zseg", fault))
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-arrived; cancel() }()
	_, err := replica.Restore(ctx, way.remote, dir, replica.RestoreOptions{TakeOver: true})
	wantError(t, err, context.Canceled)
	_, err = zonal.Open(dir)
	wantMessage(t, err, "not an index")
	old.put("c").publish()
	_, err = replica.Restore(t.Context(), way.remote, dir, replica.RestoreOptions{TakeOver: true})
	must(t, err)
	wantIDs(t, p.writer(dir).ix, "a", "b", "c")
}

package replica_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/internal/s3test"
	"github.com/zonalsearch/zonal/replica"
)

// A place is a prefix in a fake store.
type place struct {
	*s3test.Front
	t      *testing.T
	store  *s3test.Fake
	remote *replica.Remote
}

func newPlace(t *testing.T) *place {
	t.Parallel()
	return (&place{t: t, store: new(s3test.Fake)}).otherWay()
}

// otherWay returns the same place behind a front of its own.
func (p *place) otherWay() *place {
	front := s3test.NewFront(p.t, p.store)
	return &place{front, p.t, p.store, front.Remote(p.t, "shop")}
}

type writer struct {
	*replica.Publisher
	t   *testing.T
	ix  *zonal.Index
	dir string
}

func (p *place) writer(dir string) *writer {
	p.t.Helper()
	ix, err := zonal.Open(dir)
	must(p.t, err)
	p.t.Cleanup(func() { must(p.t, ix.Close()) })
	return &writer{replica.NewPublisher(ix, p.remote, replica.PublishOptions{Interval: time.Millisecond}), p.t, ix, dir}
}

// published returns a new writer that has published the records a and b.
func (p *place) published() *writer {
	w := p.writer(p.t.TempDir())
	w.put("a", "b").publish()
	return w
}

// put commits records, and leaves no merge to change the generation later.
func (w *writer) put(ids ...string) *writer {
	w.t.Helper()
	var batch zonal.Batch
	for _, id := range ids {
		batch.Put(map[string]string{"id": id, "title": "red shoe " + id})
	}
	_, err := w.ix.Apply(w.t.Context(), &batch)
	must(w.t, err)
	must(w.t, w.ix.Compact(w.t.Context()))
	return w
}

// pad adds records that no test searches for, so that the middle of the segment
// is a block that opening it does not read.
func (w *writer) pad() *writer {
	var batch zonal.Batch
	for _, id := range numbered(0, 2000) {
		batch.Put(map[string]string{"id": id, "title": "hat " + id})
	}
	_, err := w.ix.Apply(w.t.Context(), &batch)
	must(w.t, err)
	return w
}

func (w *writer) publish() replica.Report {
	w.t.Helper()
	report, err := w.Publish(w.t.Context())
	must(w.t, err)
	return report
}

func (w *writer) wantRefusal(want error) {
	w.t.Helper()
	_, err := w.Publish(w.t.Context())
	wantError(w.t, err, want)
}

// follow opens a replica that, after its first look, moves only by Sync.
func (p *place) follow(cache string) *replica.Replica {
	p.t.Helper()
	r, err := replica.Follow(p.t.Context(), p.remote, cache, replica.FollowOptions{Interval: time.Hour})
	must(p.t, err)
	p.t.Cleanup(func() { must(p.t, r.Close()) })
	return r
}

// wantPublished checks what a new replica gets.
func (p *place) wantPublished(ids ...string) {
	p.t.Helper()
	r := p.otherWay().follow(p.t.TempDir())
	wantIDs(p.t, r.Index(), ids...)
	must(p.t, r.Close())
}

func wantIDs(t *testing.T, ix *zonal.Index, want ...string) {
	t.Helper()
	result, err := ix.Search(t.Context(), zonal.Request{Text: "shoe", Limit: 100})
	must(t, err)
	var got []string
	for _, hit := range result.Hits {
		got = append(got, hit.ID)
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("records (-want +got):\n%s", diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func wantMessage(t *testing.T, got error, want string) {
	t.Helper()
	if got == nil || !strings.Contains(got.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", got, want)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func numbered(from, to int) (ids []string) {
	for i := from; i < to; i++ {
		ids = append(ids, fmt.Sprintf("%04d", i))
	}
	return ids
}

func segmentsIn(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*.zseg*"))
	must(t, err)
	return paths
}

func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func flip(data []byte) []byte {
	data[len(data)/2] ^= 1
	return data
}

// on passes the requests for some objects to a fault, and the rest to the store.
func on(method, suffix string, fault s3test.Fault) s3test.Fault {
	return func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if r.Method == method && strings.HasSuffix(r.URL.Path, suffix) {
			fault(w, r, store)
		} else {
			store.ServeHTTP(w, r)
		}
	}
}

// once passes only the first request to a fault.
func once(fault s3test.Fault) s3test.Fault {
	var done atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if done.Swap(true) {
			store.ServeHTTP(w, r)
		} else {
			fault(w, r, store)
		}
	}
}

// deny is a failure that the client does not retry.
func deny(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	s3test.Refuse(w, http.StatusForbidden, "AccessDenied")
}

// hold makes a request wait between two signals.
func hold() (fault s3test.Fault, arrived, resume chan struct{}) {
	arrived, resume = make(chan struct{}), make(chan struct{})
	return once(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		close(arrived)
		select {
		case <-resume:
			store.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}), arrived, resume
}

// background runs work, and returns a function that waits for its error.
func background(work func() error) func() error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return func() error { return <-done }
}

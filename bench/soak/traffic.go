package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zonalsearch/zonal/bench/workload"
)

const (
	connections = 900 // well past what the server lets wait
	writeEvery  = 20
	noAnswer    = 0
)

// traffic makes searches that cost the server far more than the client, so that
// one machine can offer more than it serves.
type traffic struct {
	url   string
	words []string
	sent  atomic.Int64

	mu           sync.Mutex
	statuses     map[int]int
	unsent       int
	acknowledged []string
}

func newTraffic(url string, specs []workload.Spec) *traffic {
	t := &traffic{url: url, statuses: map[int]int{}}
	for _, spec := range specs {
		if spec.Class == "long" {
			t.words = append(t.words, strings.Join(spec.Words, " "))
		}
	}
	return t
}

// newClient keeps a connection of its own. With a shared pool, the number open,
// and so the server's memory, would follow the machine's other work.
func newClient() *http.Client {
	return &http.Client{Timeout: time.Minute, Transport: new(http.Transport)}
}

func (t *traffic) sendOne(client *http.Client) {
	n := int(t.sent.Add(1))
	words, id := t.words[n%len(t.words)], ""
	path, body := "search", fmt.Sprintf(`{"text":%q,"match":"any","facets":["section","tags"],"limit":50,"fields":["title"],"highlight":true}`, words)
	if n%writeEvery == 0 {
		id = fmt.Sprint("soak-", n)
		path, body = "records", fmt.Sprintf(`{"id":%q,"title":%q,"size":%d}`, id, words, n)
	}
	status := noAnswer
	if response, err := client.Post(t.url+path, "application/json", strings.NewReader(body)); err == nil {
		status = response.StatusCode
		_, _ = io.Copy(io.Discard, response.Body) // the status is the acknowledgement
		_ = response.Body.Close()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.statuses[status]++; status == http.StatusOK && id != "" {
		t.acknowledged = append(t.acknowledged, id)
	}
}

// measureCapacity keeps the server busy with too few clients for any to be refused.
func (t *traffic) measureCapacity(duration time.Duration) float64 {
	var clients sync.WaitGroup
	start := time.Now()
	for range 64 {
		clients.Go(func() {
			client := newClient()
			defer client.CloseIdleConnections()
			for time.Since(start) < duration {
				t.sendOne(client)
			}
		})
	}
	clients.Wait()
	defer clear(t.statuses)
	return float64(t.statuses[http.StatusOK]) / time.Since(start).Seconds()
}

// offer sends at a fixed rate, whether or not answers come, until it is stopped.
func (t *traffic) offer(perSecond float64) (stop func()) {
	var clients sync.WaitGroup
	var stopped atomic.Bool
	due := make(chan struct{}, connections)
	for range connections {
		clients.Go(func() {
			client := newClient()
			for range due {
				t.sendOne(client)
			}
		})
	}
	clients.Go(func() {
		defer close(due)
		for start, offered := time.Now(), 0.0; !stopped.Load(); time.Sleep(time.Millisecond) {
			for ; offered < time.Since(start).Seconds()*perSecond; offered++ {
				select {
				case due <- struct{}{}:
				default:
					t.mu.Lock()
					t.unsent++
					t.mu.Unlock()
				}
			}
		}
	})
	return func() { stopped.Store(true); clients.Wait() }
}

func (t *traffic) print(duration time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Printf("in %v, answers by status: %v; not sent because all %d connections were waiting: %d\n", duration, t.statuses, connections, t.unsent)
}

func (t *traffic) unexpected() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for status, count := range t.statuses {
		if status != http.StatusOK && status != http.StatusTooManyRequests && status != http.StatusServiceUnavailable {
			return fmt.Errorf("%d requests ended with status %d (%d is no answer)", count, status, noAnswer)
		}
	}
	return nil
}

package server

import (
	"context"
	"net/http"
	"sync/atomic"
)

// A gate lets some requests work and some more wait, and refuses the rest at once.
type gate struct {
	name    string
	turns   chan struct{}
	room    int64
	present atomic.Int64
}

func newGate(name string, working, waiting int) *gate {
	return &gate{name: name, turns: make(chan struct{}, working), room: int64(working) + int64(waiting)}
}

func (g *gate) enter(ctx context.Context) error {
	if g.present.Add(1) > g.room {
		g.present.Add(-1)
		return refuse(busy, "the server already has its limit of %d %s under way; try again shortly", g.room, g.name)
	}
	select {
	case g.turns <- struct{}{}:
		return nil
	case <-ctx.Done():
		g.present.Add(-1)
		return ctx.Err()
	}
}

func (g *gate) leave() {
	<-g.turns
	g.present.Add(-1)
}

func (g *gate) around(answer func(http.ResponseWriter, *http.Request) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := g.enter(r.Context()); err != nil {
			return err
		}
		defer g.leave()
		return answer(w, r)
	}
}

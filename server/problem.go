package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"syscall"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
)

// A kind of problem has a status, and a code for programs to test.
type kind struct {
	status int
	code   string
}

var (
	badRequest  = kind{http.StatusBadRequest, "bad_request"}
	badQuery    = kind{http.StatusBadRequest, "bad_query"}
	badRecord   = kind{http.StatusBadRequest, "bad_record"}
	needsKey    = kind{http.StatusUnauthorized, "needs_key"}
	forbidden   = kind{http.StatusForbidden, "forbidden"}
	readOnly    = kind{http.StatusForbidden, "read_only"}
	notFound    = kind{http.StatusNotFound, "not_found"}
	wrongMethod = kind{http.StatusMethodNotAllowed, "wrong_method"}
	tooSlow     = kind{http.StatusRequestTimeout, "too_slow"}
	tooLarge    = kind{http.StatusRequestEntityTooLarge, "too_large"}
	busy        = kind{http.StatusTooManyRequests, "busy"}
	cancelled   = kind{499, "cancelled"} // by custom; only metrics and logs see it
	internal    = kind{http.StatusInternalServerError, "internal"}
	timedOut    = kind{http.StatusServiceUnavailable, "timed_out"}
	unavailable = kind{http.StatusServiceUnavailable, "unavailable"}
	diskFull    = kind{http.StatusInsufficientStorage, "disk_full"}
)

// A problem is an error as the caller sees it.
type problem struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
	// Position is a character of the query syntax, and Line a line of the body.
	Position int `json:"position,omitempty"`
	Line     int `json:"line,omitempty"`
}

type problemResponse struct {
	Error *problem `json:"error"`
}

func refuse(k kind, format string, args ...any) *problem {
	return &problem{status: k.status, Code: k.code, Message: fmt.Sprintf(format, args...)}
}

func (p *problem) Error() string { return p.Message }

func (p *problem) isOurs() bool { return p.Code == internal.code || p.Code == diskFull.code }

func (p *problem) send(w http.ResponseWriter) {
	switch p.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	_ = sendStatus(w, p.status, problemResponse{p}) // strings and integers always encode
}

// explain repeats only the errors that are known to be about the request. Any
// other may name a file of this machine.
func explain(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if mistake, ok := errors.AsType[*query.Error](err); ok {
		p := refuse(badQuery, "%s", mistake.Cause)
		p.Position = mistake.Position
		return p
	}
	bad, isBadInput := errors.AsType[*loaders.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return refuse(cancelled, "the request was cancelled")
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(timedOut, "the request ran past its time limit")
	case errors.Is(err, zonal.ErrReadOnly):
		return refuse(readOnly, "this server is read-only; send writes to the one that holds the index")
	case errors.Is(err, zonal.ErrClosed):
		return refuse(unavailable, "the index is closed")
	case errors.Is(err, syscall.ENOSPC):
		return refuse(diskFull, "the server's disk is full")
	case isMachineFault(err):
	case isBadInput:
		p := refuse(badRecord, "%v", bad.Err)
		if p.Line = bad.At.Line; errors.Is(err, zonal.ErrNotFound) {
			p.status, p.Code = notFound.status, notFound.code
		}
		return p
	case errors.Is(err, zonal.ErrNotFound):
		return refuse(notFound, "%v", err)
	}
	return refuse(internal, "the server failed; its log has the cause")
}

func isMachineFault(err error) bool {
	return errors.As(err, new(*fs.PathError)) || errors.As(err, new(*os.LinkError)) || errors.As(err, new(syscall.Errno)) ||
		errors.Is(err, zonal.ErrDamaged) || errors.Is(err, zonal.ErrNewerFormat) || errors.Is(err, zonal.ErrLocked)
}

// blameInput is for loads and schema changes, whose refusals of a feed or a
// schema as a whole have no type of their own.
func blameInput(err error) error {
	if explain(err).Code == internal.code && !isMachineFault(err) {
		return refuse(badRequest, "%v", err)
	}
	return err
}

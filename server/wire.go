package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"github.com/zonalsearch/zonal/query"
)

// patience is how long a client may take over a small body or a response, or
// pause in a bulk upload.
const patience = time.Minute

// Header values that every response shares.
var (
	jsonType   = []string{"application/json"}
	noSniffing = []string{"nosniff"}
	buffers    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

func send[T any](w http.ResponseWriter, response T) error {
	return sendStatus(w, http.StatusOK, response)
}

func sendStatus[T any](w http.ResponseWriter, status int, response T) error {
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	if err := json.NewEncoder(buffer).EncodeWithOption(response, json.DisableHTMLEscape()); err != nil {
		return err
	}
	w.Header()["Content-Type"] = jsonType
	w.Header()["Content-Length"] = []string{strconv.Itoa(buffer.Len())}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience)) // not every writer has deadlines
	w.WriteHeader(status)
	_, _ = w.Write(buffer.Bytes()) // a client that has gone cannot be told
	if buffer.Cap() <= 1<<20 {
		buffers.Put(buffer)
	}
	return nil
}

// limitedBody refuses a body past the limit at once, if its length is announced.
func limitedBody(w http.ResponseWriter, r *http.Request, limit int64) (io.Reader, error) {
	if r.ContentLength > limit {
		w.Header().Set("Connection", "close")
		return nil, bodyProblem(&http.MaxBytesError{Limit: limit})
	}
	return http.MaxBytesReader(w, r.Body, limit), nil
}

func bodyProblem(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(tooLarge, "the body is over this operation's limit of %d bytes", large.Limit)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(tooSlow, "the body came too slowly, so nothing was done")
	}
	return refuse(badRequest, "the body broke off, so nothing was done")
}

// readBody reads the body of an operation that takes no parameters in its URL.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if err := readParameters(r, nil); err != nil {
		return nil, err
	}
	body, err := limitedBody(w, r, limit)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, bodyProblem(err)
	}
	if !utf8.Valid(data) {
		return nil, refuse(badRequest, "the body is not UTF-8 text; only a bulk load can be compressed or in another encoding")
	}
	return data, nil
}

// readJSON reads one object that has no unknown member. An empty body is {}.
func readJSON[T any](w http.ResponseWriter, r *http.Request, limit int64, into *T) error {
	data, err := readBody(w, r, limit)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return jsonProblem(data, err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return refuse(badRequest, "the body goes on after its JSON object")
	}
	return nil
}

func jsonProblem(data []byte, err error) error {
	if errors.As(err, new(*query.Error)) {
		return err
	}
	p := refuse(badRequest, "the body is not the JSON that this operation takes: %s", strings.TrimPrefix(err.Error(), "json: "))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		p.Line = 1 + bytes.Count(data[:min(max(syntax.Offset, 0), int64(len(data)))], []byte("\n"))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		p.Message = "the member " + strconv.Quote(wrong.Field) + " takes " + jsonTypeName(wrong.Type) + ", and got: " + wrong.Value
	}
	return p
}

func jsonTypeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "an array"
	case reflect.String:
		return "a string"
	}
	if _, isText := reflect.PointerTo(t).MethodByName("UnmarshalText"); isText {
		return "a string"
	}
	return "an object"
}

// parameters maps the names that a URL may have to what takes each value.
type parameters map[string]func(string) error

// readParameters refuses an unknown name: a misspelt option must not pass unseen.
func readParameters(r *http.Request, known parameters) error {
	if r.URL.RawQuery == "" {
		return nil
	}
	given, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refuse(badRequest, "the URL's parameters cannot be read: %v", err)
	}
	for name, values := range given {
		take := known[name]
		if take == nil {
			return refuse(badRequest, "this operation has no parameter %q", name)
		}
		for _, value := range values {
			if err := take(value); errors.As(err, new(*query.Error)) {
				return err
			} else if err != nil {
				return refuse(badRequest, "the parameter %s cannot be %q", name, value)
			}
		}
	}
	return nil
}

func text(into *string) func(string) error {
	return func(value string) error { *into = value; return nil }
}

func list(into *[]string) func(string) error {
	return func(value string) error { *into = append(*into, value); return nil }
}

func integer(into *int) func(string) error {
	return func(value string) (err error) { *into, err = strconv.Atoi(value); return err }
}

func boolean(into *bool) func(string) error {
	return func(value string) (err error) { *into, err = strconv.ParseBool(value); return err }
}

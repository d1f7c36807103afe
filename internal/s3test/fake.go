package s3test

import (
	"crypto/md5"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Fake is a store in memory that checks no signature and takes no upload in
// parts. Its listings have short pages. The zero value is empty.
type Fake struct {
	mu      sync.Mutex
	objects map[string][]byte
}

// Keys returns the keys that have a prefix, in order.
func (f *Fake) Keys(prefix string) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.objects)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
}

// Change replaces an object, or removes it if change returns nil. Both the
// argument and the result are nil for no object.
func (f *Fake) Change(key string, change func([]byte) []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.objects == nil {
		f.objects = map[string][]byte{}
	}
	if f.objects[key] = change(slices.Clone(f.objects[key])); f.objects[key] == nil {
		delete(f.objects, key)
	}
}

func etag(data []byte) string { return fmt.Sprintf(`"%x"`, md5.Sum(data)) }

func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	bucket, key, _ := strings.Cut(r.URL.Path[1:], "/")
	switch {
	case bucket != Bucket:
		Refuse(w, http.StatusNotFound, "NoSuchBucket")
	case key == "":
		f.list(w, r)
	case r.Method == http.MethodPut:
		f.put(w, r, key)
	case r.Method == http.MethodDelete:
		f.Change(key, func([]byte) []byte { return nil })
		w.WriteHeader(http.StatusNoContent)
	case r.Method == http.MethodPost:
		Refuse(w, http.StatusNotImplemented, "NotImplemented")
	default:
		f.mu.Lock()
		data := f.objects[key]
		f.mu.Unlock()
		if data == nil {
			Refuse(w, http.StatusNotFound, "NoSuchKey")
			return
		}
		w.Header().Set("ETag", etag(data))
		http.ServeContent(w, r, "", time.Now(), strings.NewReader(string(data)))
	}
}

func (f *Fake) put(w http.ResponseWriter, r *http.Request, key string) {
	body := io.Reader(r.Body)
	if strings.HasPrefix(r.Header.Get("X-Amz-Content-Sha256"), "STREAMING") {
		body = httputil.NewChunkedReader(body) // signatures are extensions of the chunks
	}
	data, err := io.ReadAll(body)
	if err != nil {
		Refuse(w, http.StatusBadRequest, "IncompleteBody")
		return
	}
	f.Change(key, func(old []byte) []byte {
		switch match := r.Header.Get("If-Match"); {
		case match != "" && old == nil:
			Refuse(w, http.StatusNotFound, "NoSuchKey")
		case match != "" && match != etag(old), r.Header.Get("If-None-Match") == "*" && old != nil:
			Refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		default:
			w.Header().Set("ETag", etag(data))
			return data
		}
		return old
	})
}

func (f *Fake) list(w http.ResponseWriter, r *http.Request) {
	const pageSize = 2
	type entry struct{ Key string }
	type page struct {
		Contents              []entry
		IsTruncated           bool
		NextContinuationToken string
	}
	var p page
	for _, key := range f.Keys(r.FormValue("prefix")) {
		if key <= r.FormValue("continuation-token") || r.Form.Has("uploads") {
			continue
		}
		if p.IsTruncated = len(p.Contents) == pageSize; p.IsTruncated {
			break
		}
		p.Contents, p.NextContinuationToken = append(p.Contents, entry{key}), key
	}
	_ = xml.NewEncoder(w).Encode(p) // the client reports a page that is cut short
}

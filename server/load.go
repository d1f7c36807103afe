package server

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
)

const maxListedSkips = 100

type loadResponse struct {
	zonal.Report
	// Bad describes the first records that were skipped.
	Bad []*problem `json:"bad,omitempty"`
}

type loadRequest struct {
	reading        loaders.Options
	loading        zonal.LoadOptions
	patch, skipBad bool
}

func (l *loadRequest) parameters() parameters {
	return parameters{
		"format": text(&l.reading.Format), "encoding": text(&l.reading.Encoding),
		"array": text(&l.reading.Array), "group_rows": text(&l.reading.GroupRows),
		"id": text(&l.loading.ID), "replace": boolean(&l.loading.Replace),
		"patch": boolean(&l.patch), "skip_bad": boolean(&l.skipBad),
	}
}

// formats has only the media types that clients do not send by default.
var formats = map[string]string{"text/csv": "csv", "text/tab-separated-values": "tsv"}

// load takes the whole upload before it starts, because a load holds the only
// write turn while it reads.
func (h *Handler) load(w http.ResponseWriter, r *http.Request) error {
	var request loadRequest
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // the content tells the format otherwise
	if mediaType == "multipart/form-data" {
		return refuse(badRequest, "send the file as the body itself, not as a form")
	}
	request.reading.Format = formats[mediaType]
	if err := readParameters(r, request.parameters()); err != nil {
		return err
	}
	if request.patch && request.loading.Replace {
		return refuse(badRequest, "a load cannot both patch and replace")
	}
	body, err := limitedBody(w, r, h.options.Limits.LoadBytes)
	if err != nil {
		return err
	}
	spool, err := os.CreateTemp("", "zonal-upload-")
	if err != nil {
		return err
	}
	// Windows removes no open file. Elsewhere this leaves nothing after a crash.
	isRemoved := os.Remove(spool.Name()) == nil
	defer func() {
		if _ = spool.Close(); !isRemoved {
			_ = os.Remove(spool.Name())
		}
	}()
	size, err := io.Copy(spool, upload{body, http.NewResponseController(w)})
	if err != nil {
		return err
	}
	return h.loadFrom(w, r, &request, io.NewSectionReader(spool, 0, size))
}

func (h *Handler) loadFrom(w http.ResponseWriter, r *http.Request, request *loadRequest, feed io.Reader) (err error) {
	var response loadResponse
	var advice []string
	request.reading.Advise = func(message string) { advice = append(advice, message) }
	if request.skipBad {
		request.loading.SkipBad = func(bad *loaders.Error) error {
			if len(response.Bad) < maxListedSkips {
				response.Bad = append(response.Bad, explain(bad))
			}
			return nil
		}
	}
	records := loaders.Read(feed, request.reading)
	if request.patch {
		records = loaders.Patches(records)
	}
	if response.Report, err = h.index.LoadWith(r.Context(), records, request.loading); err != nil {
		return blameInput(err)
	}
	response.Notes = append(response.Notes, advice...)
	return send(w, response)
}

// An upload may take any time, as long as it keeps coming.
type upload struct {
	body       io.Reader
	connection *http.ResponseController
}

func (u upload) Read(p []byte) (int, error) {
	_ = u.connection.SetReadDeadline(time.Now().Add(patience)) // not every writer has deadlines
	n, err := u.body.Read(p)
	if errors.Is(err, io.EOF) {
		_ = u.connection.SetReadDeadline(time.Time{})
	} else if err != nil {
		err = bodyProblem(err)
	}
	return n, err
}

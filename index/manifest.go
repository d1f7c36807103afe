package index

import (
	"bytes"
	"errors"
	"fmt"

	json "github.com/goccy/go-json"
	"github.com/klauspost/compress/s2"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/packed"
	"github.com/zonalsearch/zonal/internal/window"
	"github.com/zonalsearch/zonal/zones"
)

// Format is the version of the files that this package writes.
const Format = 1

// ManifestName is the file that names the current commit.
const ManifestName = "zonal.manifest"

const nextManifestName = "zonal.manifest.next"

// ErrDamaged is wrapped by the error for a file that is not as it was written.
var ErrDamaged = checked.ErrDamaged

// ErrNewerFormat is wrapped by the error for an index from a later release.
var ErrNewerFormat = errors.New("a later release of Zonal wrote this index")

// A Manifest is one commit. Its file is the line "zonal FORMAT GENERATION CRC",
// and then the manifest as JSON, whose CRC-32C that is.
type Manifest struct {
	// Index identifies an index through all of its commits and copies.
	Index      string        `json:"index"`
	Generation uint64        `json:"generation"`
	Analysis   int           `json:"analysis"`
	Schema     *zones.Schema `json:"schema"`
	Files      []File        `json:"segments"`
}

// A File is a segment's entry in a manifest.
type File struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	Sum  uint32 `json:"sum"`
	// Deleted is the bitset of deleted records, compressed with S2.
	Deleted []byte `json:"deleted,omitempty"`
}

func headerLine(generation uint64, body []byte) []byte {
	return fmt.Appendf(nil, "zonal %d %d %08x\n", Format, generation, checked.Sum(body))
}

// Encode returns the bytes of the manifest's file.
func (m *Manifest) Encode() ([]byte, error) {
	body, err := json.Marshal(m)
	return append(headerLine(m.Generation, body), body...), err
}

// DecodeManifest checks and reads a manifest's file, which errors call by name.
func DecodeManifest(name string, data []byte) (*Manifest, error) {
	header, body, _ := bytes.Cut(data, []byte("\n"))
	var format int
	var generation uint64
	if _, err := fmt.Sscanf(string(header), "zonal %d %d", &format, &generation); err != nil {
		return nil, checked.Damaged(name, "it does not start as a manifest does")
	}
	if format > Format {
		return nil, fmt.Errorf("%s: %w: it has format %d, and this one reads up to %d", name, ErrNewerFormat, format, Format)
	}
	if !bytes.HasPrefix(data, headerLine(generation, body)) {
		return nil, checked.Damaged(name, "it fails its checksum")
	}
	var m Manifest
	if err := json.Unmarshal(body, &m); err != nil || m.Schema == nil || m.Generation != generation {
		return nil, checked.Damaged(name, "it holds no commit that fits its first line")
	}
	if m.Analysis != zones.AnalysisVersion {
		return nil, fmt.Errorf("%s: %w: its text has analysis %d, and this one makes %d", name, ErrNewerFormat, m.Analysis, zones.AnalysisVersion)
	}
	named := map[string]bool{}
	for _, f := range m.Files {
		if !segmentName.MatchString(f.Name) || named[f.Name] {
			return nil, checked.Damaged(name, fmt.Sprintf("%q is not a segment's name, or comes twice", f.Name))
		}
		named[f.Name] = true
	}
	if err := m.Schema.Validate(); err != nil {
		return nil, checked.Damaged(name, err.Error())
	}
	return &m, nil
}

func (s *Segment) entry() File {
	f := File{Name: s.name, Size: len(s.mapping.Bytes()), Sum: s.file.Sum}
	if s.Deleted != nil {
		f.Deleted = *s.encodedDeletes.Get(func() *[]byte { return new(s2.Encode(nil, packed.Raw(s.Deleted))) })
	}
	return f
}

// as returns the version of an open segment that a manifest's entry describes.
func (s *Segment) as(f File) (*Segment, error) {
	now := s.entry()
	if now.Size != f.Size || now.Sum != f.Sum {
		return nil, checked.Damaged(s.file.Name, "it is not the file that the manifest names")
	}
	if bytes.Equal(now.Deleted, f.Deleted) {
		return s, nil
	}
	next := &Segment{segmentFile: s.segmentFile, Live: s.Records}
	if len(f.Deleted) == 0 {
		return next, nil
	}
	next.Deleted = window.NewSet(s.Records)
	raw := packed.Raw(next.Deleted)
	size, err := s2.DecodedLen(f.Deleted)
	if err == nil && size == len(raw) {
		_, err = s2.Decode(raw, f.Deleted)
	}
	var beyond window.Bits
	if n := len(next.Deleted); n > 0 {
		var held window.Bits
		held.Fill(s.Records - (n-1)<<window.Shift)
		beyond = next.Deleted[n-1]
		beyond.AndNot(&held)
	}
	if err != nil || size != len(raw) || beyond.Any() {
		return nil, checked.Damaged(s.fs.Path(ManifestName), "its deletes do not fit "+s.name)
	}
	next.Live -= next.Deleted.Count()
	next.encodedDeletes.Get(func() *[]byte { return &f.Deleted })
	return next, nil
}

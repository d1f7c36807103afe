// Package zones describes records: the schema and its inference, the splitting
// of a JSON record into field values, typed values, and the analysis of text
// into terms.
package zones

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Type says how a field is indexed.
type Type string

// The types of a field.
const (
	Text    Type = "text"    // a zone: analysed, searched by plain words and scored
	Keyword Type = "keyword" // a whole value, compared without regard to case
	Number  Type = "number"  // an exact int64 or a float64
	Date    Type = "date"    // an instant; UTC when it names no zone
	Bool    Type = "bool"
	Geo     Type = "geo"    // a point, {"lat": …, "lon": …}
	Stored  Type = "stored" // returned, not searched
)

var types = []Type{Text, Keyword, Number, Date, Bool, Geo, Stored}

// A Schema says how records are indexed. Whatever it leaves out is inferred.
type Schema struct {
	// ID names the field that holds a record's id.
	ID string `json:"id,omitempty"`
	// Language picks the stemmer: "english" by default, or "none".
	Language string           `json:"language,omitempty"`
	Fields   map[string]Field `json:"fields,omitempty"`
	// Synonyms are groups of words or phrases that stand for each other in shopper text.
	Synonyms [][]string `json:"synonyms,omitempty"`
	// OneWaySynonyms maps what a shopper types to what it also finds.
	OneWaySynonyms map[string][]string `json:"one_way_synonyms,omitempty"`
	// StopWords are never required in shopper text. Nil means the language's own.
	StopWords []string `json:"stop_words,omitzero"`
	// Model, Blend, Saturation and Rerank are the index's defaults for the ranking
	// settings of the same names.
	Model      string   `json:"model,omitempty"`
	Blend      *float64 `json:"blend,omitempty"`
	Saturation *float64 `json:"saturation,omitempty"`
	Rerank     *int     `json:"rerank,omitempty"`
}

// A Field is the schema's entry for one dotted name.
type Field struct {
	Type Type `json:"type,omitempty"`
	// Weight is the field's share of the score. A text field always gets one;
	// a keyword that is given one is a zone as well.
	Weight *float64 `json:"weight,omitempty"`
	// LengthNorm is the zone's length normalisation under BM25F, from 0 to 1.
	LengthNorm *float64 `json:"length_norm,omitempty"`
	// Decimal is "," for numbers written like "1.234,5", else ".".
	Decimal string `json:"decimal,omitempty"`
	// Dates is "dmy" or "mdy", for dates written like "01/02/2024".
	Dates string `json:"dates,omitempty"`
	// Inferred fields reject no record: a value of another type is kept as
	// text. Inferred text also filters whole, facets and sorts.
	Inferred bool `json:"inferred,omitempty"`
	// Long marks inferred text that holds a value over [MaxWholeBytes].
	Long bool `json:"long,omitempty"`
	// Ambiguous marks inferred text whose numbers or dates read two ways. It
	// has no order until its type is declared.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// URLs marks a field that is stored because it holds URLs, so that its
	// other values are still searched.
	URLs bool `json:"urls,omitempty"`
}

// MaxRerank is the greatest Rerank of a schema.
const MaxRerank = 100

// MaxWholeBytes is the longest value that inferred text also keeps whole.
const MaxWholeBytes = 256

// IsZone reports whether plain words search the field.
func (f Field) IsZone() bool { return f.Weight != nil }

// HasValues reports whether the field's whole values filter, facet and sort.
func (f Field) HasValues() bool {
	if f.Type == Text {
		return f.Inferred && !f.Long
	}
	return f.Type != Stored
}

// CheckOrder says why the field's values cannot be sorted or put in ranges, if so.
func (f Field) CheckOrder() error {
	if f.Ambiguous && f.Type == Text {
		return fmt.Errorf(`a value such as "1,234" or "01/02/2024" %w: declare the field a number with "decimal" "." or ",", `+
			`or a date with "dates" "dmy" or "mdy"`, ErrAmbiguous)
	}
	return nil
}

// IndexesLike reports whether both fields make the same postings and columns.
func (f Field) IndexesLike(g Field) bool {
	return f.Type == g.Type && f.Inferred == g.Inferred && f.Long == g.Long &&
		(f.Decimal == ",") == (g.Decimal == ",") && f.Dates == g.Dates &&
		(f.Type != Keyword || f.IsZone() == g.IsZone())
}

// ReadSchema reads a schema written as JSON, and validates it.
func ReadSchema(r io.Reader) (*Schema, error) {
	var s Schema
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); errors.Is(err, io.EOF) {
		return nil, errors.New("schema: it is empty")
	} else if err != nil {
		return nil, fmt.Errorf(`schema: %w; a schema looks like {"id": "sku", "fields": {"price": {"type": "number"}}}`, err)
	}
	if decoder.More() {
		return nil, errors.New("schema: text follows its closing brace")
	}
	return &s, s.Validate()
}

// Validate reports the first setting that is out of range.
func (s *Schema) Validate() error {
	if _, err := NewAnalyzer(s.Language); err != nil {
		return fmt.Errorf("schema: %w", err)
	}
	switch {
	case len(s.Fields) > MaxFields:
		return fmt.Errorf("schema: more than %d fields", MaxFields)
	case !within(s.Blend, 1):
		return errors.New("schema: blend must lie between 0 and 1")
	case s.Rerank != nil && (*s.Rerank < 0 || *s.Rerank > MaxRerank):
		return fmt.Errorf("schema: rerank must lie between 0 and %d", MaxRerank)
	case !within(s.Saturation, math.MaxFloat32):
		return errors.New("schema: saturation must be a number of 0 or more")
	}
	for _, name := range s.Names() {
		if err := s.Fields[name].validate(); err != nil {
			return fmt.Errorf("schema: field %q: %w", name, err)
		}
	}
	return nil
}

func (f Field) validate() error {
	switch {
	case f.Type != "" && !slices.Contains(types, f.Type):
		return fmt.Errorf("unknown type %q; the types are %v", f.Type, types)
	case !within(f.Weight, math.MaxFloat32):
		return errors.New("weight must be a number of 0 or more")
	case !within(f.LengthNorm, 1):
		return errors.New("length_norm must lie between 0 and 1")
	case f.IsZone() && !f.Inferred && f.Type != "" && f.Type != Text && f.Type != Keyword:
		return fmt.Errorf("a %s field takes no weight", f.Type)
	case f.Decimal != "" && f.Decimal != "." && f.Decimal != ",":
		return errors.New(`decimal must be "." or ","`)
	case f.Dates != "" && f.Dates != dayFirst && f.Dates != monthFirst:
		return errors.New(`dates must be "dmy" or "mdy"`)
	}
	return nil
}

func within(x *float64, most float64) bool { return x == nil || (*x >= 0 && *x <= most) }

// Names returns the names of the fields in order.
func (s *Schema) Names() []string { return slices.Sorted(maps.Keys(s.Fields)) }

// Clone returns a copy that shares nothing with s.
func (s *Schema) Clone() *Schema {
	c := *s
	c.Blend, c.Saturation, c.Rerank = cloneNumber(s.Blend), cloneNumber(s.Saturation), cloneNumber(s.Rerank)
	c.Fields = make(map[string]Field, len(s.Fields))
	for name, f := range s.Fields {
		f.Weight, f.LengthNorm = cloneNumber(f.Weight), cloneNumber(f.LengthNorm)
		c.Fields[name] = f
	}
	c.StopWords, c.Synonyms = slices.Clone(s.StopWords), slices.Clone(s.Synonyms)
	for i, group := range c.Synonyms {
		c.Synonyms[i] = slices.Clone(group)
	}
	c.OneWaySynonyms = maps.Clone(s.OneWaySynonyms)
	for from, to := range c.OneWaySynonyms {
		c.OneWaySynonyms[from] = slices.Clone(to)
	}
	return &c
}

func cloneNumber[T int | float64](x *T) *T {
	if x == nil {
		return nil
	}
	return new(*x)
}

// Hides reports whether name lies inside an object that is declared stored or a point.
func (s *Schema) Hides(name string) bool {
	for {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			return false
		}
		name = name[:dot]
		if f := s.Fields[name]; !f.Inferred && (f.Type == Stored || f.Type == Geo) {
			return true
		}
	}
}

// Package workload is the schema and the thirteen query classes of the comparison.
package workload

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/query"
	"github.com/zonalsearch/zonal/zones"
)

// Schema has the same fields and weights as the peers.
var Schema = &zonal.Schema{Fields: map[string]zones.Field{
	"title":    {Type: zones.Text, Weight: new(3.0)},
	"author":   {Type: zones.Text, Weight: new(1.0)},
	"abstract": {Type: zones.Text, Weight: new(2.0)},
	"body":     {Type: zones.Text, Weight: new(1.0)},
	"section":  {Type: zones.Keyword},
	"tags":     {Type: zones.Keyword},
	"size":     {Type: zones.Number},
}}

// A Spec is one line of a file of queries.
type Spec struct {
	Class, Section string
	Words          []string
	Min, Max       int64
}

// Read reads a file of queries.
func Read(path string) ([]Spec, error) {
	data, err := os.ReadFile(path)
	var specs []Spec
	for d := json.NewDecoder(strings.NewReader(string(data))); err == nil && d.More(); {
		specs = append(specs, Spec{})
		err = d.Decode(&specs[len(specs)-1])
	}
	return specs, err
}

// Request builds the request for the ten best ids, with no total and no records.
func (s *Spec) Request() zonal.Request {
	r := zonal.Request{Query: s.query(), NoTotal: true, NoRecords: true}
	if s.Class == "and" {
		r.Match = query.MatchAll
	}
	if s.Class == "count" {
		r.NoTotal, r.NoHits = false, true
	}
	if s.Class == "sort" || s.Class == "browse" {
		r.Sort = []query.Sort{{Field: "size", Descending: true}}
	}
	if s.Class == "facet" || s.Class == "browse" {
		r.Facets = []string{"section", "tags"}
	}
	return r
}

func (s *Spec) query() query.Query {
	text := strings.Join(s.Words, " ")
	switch s.Class {
	case "phrase":
		return query.Phrase(text, 0)
	case "prefix":
		return query.Prefix(text)
	case "fuzzy":
		return query.Fuzzy(text, 1)
	case "browse":
		return query.Equal("section", s.Section)
	case "zone":
		return query.And(query.In("abstract", query.Words(s.Words[0])), query.In("body", query.Words(s.Words[1])))
	case "filter":
		return query.And(query.Words(text), query.Equal("section", s.Section), query.Between("size", s.Min, s.Max))
	}
	return query.Words(text)
}

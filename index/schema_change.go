package index

import (
	"cmp"
	"maps"
	"strings"

	"github.com/zonalsearch/zonal/zones"
)

// nextSchema returns the schema that a load starts from, and whether the records
// already in the index must be indexed again under it.
func nextSchema(saved *zones.Schema, options LoadOptions) (next *zones.Schema, reindex bool, err error) {
	if options.Schema == nil && options.ID == "" && !options.Replace {
		return saved, false, nil
	}
	next = saved.Clone()
	if options.Replace {
		if options.Schema != nil {
			next = new(zones.Schema).Clone()
		}
		maps.DeleteFunc(next.Fields, func(_ string, f zones.Field) bool { return f.Inferred })
		if zones.IsDefaultID(next.ID) {
			next.ID = ""
		}
	}
	if options.Schema != nil {
		if err := options.Schema.Validate(); err != nil {
			return nil, false, err
		}
		overlay(next, options.Schema.Clone())
	}
	if next.ID = cmp.Or(options.ID, next.ID); strings.EqualFold(next.ID, saved.ID) && !options.Replace {
		next.ID = saved.ID
	}
	maps.DeleteFunc(next.Fields, func(name string, _ zones.Field) bool { return next.Hides(name) || name == next.ID })

	reindex = next.ID != saved.ID || !strings.EqualFold(cmp.Or(next.Language, "english"), cmp.Or(saved.Language, "english"))
	for name, old := range saved.Fields {
		f := next.Fields[name]
		mayReadStrays := old.IsZone() && old.Decimal != f.Decimal
		reindex = reindex || (old.Type != "" && !old.IndexesLike(f)) || mayReadStrays
	}
	return next, reindex, next.Validate()
}

// overlay copies what given sets into schema.
func overlay(schema, given *zones.Schema) {
	schema.ID, schema.Language = cmp.Or(given.ID, schema.ID), cmp.Or(given.Language, schema.Language)
	schema.Model, schema.Rerank = cmp.Or(given.Model, schema.Model), cmp.Or(given.Rerank, schema.Rerank)
	schema.Blend, schema.Saturation = cmp.Or(given.Blend, schema.Blend), cmp.Or(given.Saturation, schema.Saturation)
	if given.Synonyms != nil {
		schema.Synonyms = given.Synonyms
	}
	if given.OneWaySynonyms != nil {
		schema.OneWaySynonyms = given.OneWaySynonyms
	}
	if given.StopWords != nil {
		schema.StopWords = given.StopWords
	}
	for name, f := range given.Fields {
		if f.Type == zones.Stored && !f.URLs { // perhaps an edit of a printed entry, with the rest left in
			f = zones.Field{Type: zones.Stored}
		}
		old := schema.Fields[name]
		onlyRanking := f.Type == "" && f.Decimal == "" && f.Dates == "" && (f.IsZone() || f.LengthNorm != nil)
		if sameText := f.Type == zones.Text && old.Type == zones.Text; sameText || (onlyRanking && old.IsZone()) {
			f.Weight, f.LengthNorm = cmp.Or(f.Weight, old.Weight), cmp.Or(f.LengthNorm, old.LengthNorm)
			if onlyRanking {
				old.Weight, old.LengthNorm = f.Weight, f.LengthNorm
				f = old
			}
		}
		if f.Inferred && f.Type == old.Type { // these two record what the data holds
			f.Long, f.Weight = f.Long || old.Long, cmp.Or(f.Weight, old.Weight)
		}
		schema.Fields[name] = f
	}
}

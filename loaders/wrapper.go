package loaders

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"
)

// A wrapper is an object, such as an API's reply, around an array of records.
type wrapper struct {
	path     string // of the array; empty when objects are records themselves
	inferred bool
}

const (
	wholeObject     = "." // as Options.Array
	maxArraysListed = 8
	maxWrapperDepth = 6
)

// Names are compared after fold.
var (
	// collectionNames are what APIs call their array of records.
	collectionNames = wordSet("data results items records products hits docs documents rows value entries edges nodes")
	// envelopeNames hold remarks about a reply, never its records.
	envelopeNames = wordSet(`errors warnings links meta metadata facets aggregations included includes
		pagination paging pageinfo shards sort filters`)
	// identityNames are fields that a record has and a reply does not.
	identityNames = wordSet("id sku handle productid itemid objectid price brand")
	// requestWords mark names, such as requestId, that identify a reply and not a record.
	requestWords = strings.Fields("request scroll trace correlation query search session next last pit index")
	// recordEndings end the names of the fields that describe a record.
	recordEndings = strings.Fields("id sku title name handle price description brand")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var dropSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return strings.ToLower(dropSeparators.Replace(name)) }

// firstObject reads ahead through the object that the text starts with, as far
// as the record limit, and reports whether anything is known to follow it.
func (f *file) firstObject() (object []byte, followed bool) {
	for {
		text := trimLeft(f.buf)
		if !hasPrefix(text, "{") {
			return nil, false
		}
		if end, _ := scanValue(text, nil); end >= 0 {
			f.fill(len(f.buf) - len(text) + end + sampleBytes)
			return text[:end], len(trimLeft(trimLeft(f.buf)[end:])) > 0
		}
		if f.overfull() || f.err != nil {
			return text, false
		}
		f.fill(MaxRecordBytes + maxBlock)
	}
}

// findWrapper judges whether the first object is a record or wraps the records.
// It tells the user whenever the other reading is possible.
func (f *file) findWrapper(object []byte, followed bool) (wrapper, error) {
	if object == nil {
		return wrapper{}, nil
	}
	var o outline
	o.walk(newDecoder(object), nil, &level{})
	var filled, empty, parts []string
	for _, a := range o.arrays {
		path := strings.Join(a.path, ".")
		switch {
		case a.wrapped() && !a.empty:
			filled = append(filled, path)
		case a.wrapped():
			empty = append(empty, path)
		case !a.empty:
			parts = append(parts, path)
		}
	}
	switch {
	case followed:
		if len(filled) == 1 && collectionNames[fold(filled[0])] {
			f.advise("each object was read as one record; if they are pages of records, pass --array %s", shellWord(filled[0]))
		}
	case len(filled) > 1:
		return wrapper{}, f.fail(f.line, ambiguous(filled))
	case len(filled) == 1:
		f.advise("the records were read from the array %q; if the whole object is one record, pass --array %s", filled[0], wholeObject)
		return wrapper{path: filled[0], inferred: true}, nil
	case len(empty) > 0:
		f.advise("the array %q is empty; if the whole object is one record, pass --array %s", empty[0], wholeObject)
		return wrapper{path: empty[0], inferred: true}, nil
	case len(parts) > 0 && len(object) > MaxRecordBytes:
		return wrapper{}, f.fail(f.line, fmt.Errorf("%w; if the records are in %s, name the array with --array", errTooLarge, quoteList(parts)))
	case len(parts) > 0:
		f.advise("the object was read as one record; if the records are in %s, name the array with --array", quoteList(parts))
	}
	return wrapper{}, nil
}

func ambiguous(paths []string) error {
	return fmt.Errorf("the object holds several arrays of objects (%s): name the one with the records with --array, or pass --array %s if the object is one record",
		quoteList(paths), wholeObject)
}

func quoteList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%.60q", name)
	}
	return strings.Join(quoted, ", ")
}

// An outline lists the arrays that could hold records.
type outline struct{ arrays []array }

type array struct {
	path  []string
	empty bool
	in    *level
}

// A level is what the members of one object say about it.
type level struct {
	parent     *level
	members    int
	identified bool // it has one of identityNames
	described  bool // it has a name, a title or the like
}

// wrapped reports whether the objects around the array are mere wrapping.
func (a array) wrapped() bool {
	name := fold(a.path[len(a.path)-1])
	for l := a.in; l != nil; l = l.parent {
		if l.identified || l.described && !collectionNames[name] {
			return false
		}
	}
	return name != "variants" || a.in.members == 1
}

func (l *level) note(name string) {
	name = fold(name)
	l.identified = l.identified || identityNames[name]
	l.described = l.described ||
		slices.ContainsFunc(recordEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) &&
			!slices.ContainsFunc(requestWords, func(word string) bool { return strings.Contains(name, word) })
}

// walk outlines the object that comes next, as far as it is valid, and reports whether it reached its end.
func (o *outline) walk(dec *jsontext.Decoder, path []string, in *level) bool {
	if _, err := dec.ReadToken(); err != nil {
		return false
	}
	for {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == jsontext.KindEndObject {
			return err == nil
		}
		name := token.String()
		in.members++
		ok := false
		switch kind := dec.PeekKind(); {
		case envelopeNames[fold(name)]:
			ok = dec.SkipValue() == nil
		case kind == jsontext.KindBeginArray:
			ok = o.walkArray(dec, append(slices.Clip(path), name), in)
		case kind == jsontext.KindBeginObject && len(path) < maxWrapperDepth && fold(name) != "id":
			ok = o.walk(dec, append(slices.Clip(path), name), &level{parent: in})
		default:
			in.note(name)
			ok = dec.SkipValue() == nil
		}
		if !ok {
			return false
		}
	}
}

func (o *outline) walkArray(dec *jsontext.Decoder, path []string, in *level) bool {
	if _, err := dec.ReadToken(); err != nil {
		return false
	}
	first := dec.PeekKind()
	empty := first == jsontext.KindEndArray && collectionNames[fold(path[len(path)-1])]
	if (empty || first == jsontext.KindBeginObject) && len(o.arrays) < maxArraysListed {
		o.arrays = append(o.arrays, array{path: path, empty: empty, in: in})
	}
	for dec.PeekKind() != jsontext.KindEndArray {
		if dec.SkipValue() != nil {
			return false
		}
	}
	_, err := dec.ReadToken()
	return err == nil
}

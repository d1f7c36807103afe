// Package query holds the query tree, its builders and parser, the rewriting of
// shopper text, and the evaluation of a [Request] against a snapshot.
package query

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Limits on a query.
const (
	MaxLength  = 64 << 10 // bytes of query syntax
	MaxDepth   = 64       // levels of brackets, NOT and +
	MaxClauses = 4096     // words and conditions, counting each word of a phrase
	MaxValues  = 65_536   // whole values that one request compares
)

// checkSize refuses a tree that is larger than any that the limits allow, even one
// that contains itself. Whatever walks a tree afterwards can trust its size.
func (q *Query) checkSize() error {
	budget := 16 * MaxClauses
	return q.spend(&budget, 4*MaxDepth+1) // a bracket can make a field, a sequence, an OR and an AND
}

func (q *Query) spend(nodes *int, levels int) error {
	if levels == 0 {
		return mistake(q.Position, "a query nests at most %d levels deep", MaxDepth)
	}
	if *nodes--; *nodes < 0 {
		return mistake(q.Position, "a query holds at most %d clauses", MaxClauses)
	}
	for i := range q.Children {
		if err := q.Children[i].spend(nodes, levels-1); err != nil {
			return err
		}
	}
	return nil
}

// An Op is the kind of a node of the query tree.
type Op uint8

// The kinds of node. Those from OpEqual to OpNear stand inside an OpField.
const (
	opEmpty    Op = iota
	OpAll         // every record, or inside a field every record that has it
	OpWord        // Text; a phrase if it holds several tokens
	OpPhrase      // Text, with up to Distance words between
	OpPrefix      // words that start with Text
	OpFuzzy       // words within Distance edits of Text
	OpEqual       // any of the whole Values
	OpRange       // whole values from Min to Max
	OpNear        // points within Metres of Point
	OpField       // the only child, within the field or the objects called Text
	OpAnd         // every child
	OpOr          // any child
	OpNot         // not the only child
	OpRequired    // the only child, marked with +
	OpSequence    // children side by side
)

// A Query is a node of the query tree. It is plain data, from [Parse] or from
// the builders. The zero value sets no condition. As JSON it is query syntax.
type Query struct {
	Op       Op
	Text     string
	Distance int
	Values   []string
	Min, Max Bound
	Point    Point
	Metres   float64
	// Boost multiplies the weight of the words below; 0 stands for 1.
	Boost    float64
	Children []Query
	// Position is the node's first character in parsed text, counted from 1.
	Position int
}

// A Bound is one end of a range. An empty Value leaves that end open.
type Bound struct {
	Value    string
	Excluded bool
}

// A Point is a place, in degrees.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// IsZero reports whether the query sets no condition.
func (q Query) IsZero() bool { return q.Op == opEmpty }

// A Value is something a field can be compared with.
type Value interface {
	~string | ~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | time.Time
}

func valueText[T Value](value T) string {
	// Reflection sees through named types, whose String methods JSON ignores too.
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	default:
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	}
}

// All matches every record.
func All() Query { return Query{Op: OpAll} }

// Words matches plain words in any zone; the request's Match says how many must
// be there. Nothing in text is syntax.
func Words(text string) Query {
	q := Query{Op: OpSequence}
	for word := range strings.FieldsSeq(text) {
		q.Children = append(q.Children, Query{Op: OpWord, Text: word})
	}
	return q
}

// Phrase matches words in order, with up to slop other words between them.
func Phrase(text string, slop int) Query { return Query{Op: OpPhrase, Text: text, Distance: slop} }

// Prefix matches the words, as written, that start with prefix.
func Prefix(prefix string) Query { return Query{Op: OpPrefix, Text: prefix} }

// Fuzzy matches the words within one or two edits of word.
func Fuzzy(word string, edits int) Query { return Query{Op: OpFuzzy, Text: word, Distance: edits} }

// In limits q to one field. For the name of an array of objects, all of q must
// hold on one object. Of the zero query, it is the zero query.
func In(field string, q Query) Query {
	if q.IsZero() {
		return q
	}
	return Query{Op: OpField, Text: field, Children: []Query{q}}
}

// Exists matches the records that have a field.
func Exists(field string) Query { return In(field, All()) }

// Equal matches the records in which a field has any of some whole values.
func Equal[T Value](field string, values ...T) Query {
	q := Query{Op: OpEqual, Values: make([]string, len(values))}
	for i, v := range values {
		q.Values[i] = valueText(v)
	}
	return In(field, q)
}

func inRange(field string, from, to Bound) Query {
	return In(field, Query{Op: OpRange, Min: from, Max: to})
}

// Between matches values from least to most, both included.
func Between[T Value](field string, least, most T) Query {
	return inRange(field, Bound{Value: valueText(least)}, Bound{Value: valueText(most)})
}

// AtLeast matches values from least on.
func AtLeast[T Value](field string, least T) Query {
	return inRange(field, Bound{Value: valueText(least)}, Bound{})
}

// AtMost matches values up to most.
func AtMost[T Value](field string, most T) Query {
	return inRange(field, Bound{}, Bound{Value: valueText(most)})
}

// Above matches values greater than limit.
func Above[T Value](field string, limit T) Query {
	return inRange(field, Bound{valueText(limit), true}, Bound{})
}

// Below matches values less than limit.
func Below[T Value](field string, limit T) Query {
	return inRange(field, Bound{}, Bound{valueText(limit), true})
}

// Near matches points within a radius.
func Near(field string, centre Point, metres float64) Query {
	return In(field, Query{Op: OpNear, Point: centre, Metres: metres})
}

// And matches what all of its parts do. It skips zero queries.
func And(parts ...Query) Query {
	if parts = operands(OpAnd, parts); len(parts) == 0 {
		return Query{}
	}
	return Query{Op: OpAnd, Children: parts}
}

// Or matches what any of its parts does. It skips zero queries, and with no
// other part matches nothing.
func Or(parts ...Query) Query { return Query{Op: OpOr, Children: operands(OpOr, parts)} }

// operands flattens, so that a query built up in a loop stays shallow.
func operands(op Op, parts []Query) []Query {
	flat := make([]Query, 0, len(parts))
	for _, part := range parts {
		if part.Op == op && part.Boost == 0 {
			flat = append(flat, part.Children...)
		} else if !part.IsZero() {
			flat = append(flat, part)
		}
	}
	return flat
}

// Not matches what q does not. Of the zero query, it is the zero query.
func Not(q Query) Query {
	if q.IsZero() {
		return q
	}
	return Query{Op: OpNot, Children: []Query{q}}
}

// Boost multiplies the weight of q's words by a positive factor.
func Boost(q Query, factor float64) Query {
	if !q.IsZero() { // a product of 0 must be refused, not taken for no boost
		q.Boost = cmp.Or(factor*cmp.Or(q.Boost, 1), math.SmallestNonzeroFloat64)
	}
	return q
}

const boostRange = "a boost lies between 1e-30 and 1e30"

func isBoost(factor float64) bool { return factor >= 1e-30 && factor <= 1e30 }

// An Error is a mistake in a query or request.
type Error struct {
	// Position is the character of the query syntax at fault, counted from 1.
	// It is 0 when the mistake lies elsewhere.
	Position int
	Cause    string
}

func (e *Error) Error() string {
	if e.Position == 0 {
		return e.Cause
	}
	return fmt.Sprintf("query, at character %d: %s", e.Position, e.Cause)
}

func mistake(position int, format string, args ...any) error {
	return &Error{position, fmt.Sprintf(format, args...)}
}

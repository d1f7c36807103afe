package zones

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A Survey counts what the values of each field look like. Inference reads only
// these counts, so it does not depend on the order of the records.
type Survey map[string]*evidence

type clue int

const (
	allValues clue = iota
	allWords
	placeholders // "N/A" and its kin
	longValues
	urls
	bools
	points
	codes          // digits that must stay text
	numbers        // strings or literals that read as numbers
	decimalPoints  // numbers that need a decimal point
	decimalCommas  // numbers that need a decimal comma
	unclearNumbers // "1,234"
	dates
	daysFirst
	monthsFirst
	unclearDates // "01/02/2024"
	clues
)

type evidence [clues]int

// Add counts one value.
func (s Survey) Add(v Value) {
	if v.Kind == KindObject && v.Text == nil {
		return
	}
	e := s.of(v.Path.Name)
	text := bytes.TrimSpace(v.Text)
	e[allValues]++
	e[allWords] += 1 + bytes.Count(text, []byte(" "))
	_, isBool := parseBool(text)
	switch {
	case v.Kind == KindObject:
		e[points]++
	case v.Kind == KindNumber:
		e[numbers]++
	case isBool:
		e[bools]++
	case isURL(text):
		e[urls]++
	case len(text) > 48:
	case isPlaceholder(text):
		e[placeholders]++
	case bytes.ContainsAny(text, "0123456789") && !e.addNumber(text):
		e.addDate(text)
	}
	if len(text) > MaxWholeBytes {
		e[longValues]++
	}
}

func (s Survey) of(name string) *evidence {
	if s[name] == nil {
		s[name] = new(evidence)
	}
	return s[name]
}

// Merge adds the counts of another survey.
func (s Survey) Merge(other Survey) {
	for name, from := range other {
		to := s.of(name)
		for c, n := range from {
			to[c] += n
		}
	}
}

func (e *evidence) addNumber(text []byte) bool {
	_, withPoint := parseNumber(text, false)
	_, withComma := parseNumber(text, true)
	switch {
	case !withPoint && !withComma:
		return false
	case isCode(text):
		e[codes]++
		return true
	case !withComma:
		e[decimalPoints]++
	case !withPoint:
		e[decimalCommas]++
	case bytes.IndexByte(text, ',') >= 0:
		e[unclearNumbers]++
	}
	e[numbers]++
	return true
}

func (e *evidence) addDate(text []byte) {
	a, _, asDayFirst := parseDate(text, dayFirst)
	b, asMonthFirst := a, asDayFirst
	if !isYearFirst(text) {
		b, _, asMonthFirst = parseDate(text, monthFirst)
	}
	switch {
	case !asDayFirst && !asMonthFirst:
		return
	case !asMonthFirst:
		e[daysFirst]++
	case !asDayFirst:
		e[monthsFirst]++
	case !a.Equal(b):
		e[unclearDates]++
	}
	e[dates]++
}

var placeholderWords = []string{"n/a", "na", "n.a.", "#n/a", "-", "--", "–", "—", "?", "none", "null", "nan", "tbd", "tba", "unknown"}

func isPlaceholder(text []byte) bool {
	return len(text) <= 7 && slices.ContainsFunc(placeholderWords, func(w string) bool { return strings.EqualFold(w, string(text)) })
}

// Infer completes what a schema says of a field that the survey has met. The
// note, if any, tells why numbers or dates stay text.
func (s Survey) Infer(name string, f Field) (inferred Field, note string) {
	e := s[name]
	most := func(c clue) bool { return 2*e[c] > e[allValues]-e[placeholders] }
	f.Type, f.Inferred = Text, true
	switch {
	case f.IsZone() || (isTitle(name) && e[numbers] < e[allValues]):
	case most(numbers) && e[codes] == 0:
		if f.Decimal == "" {
			f.Decimal = choose(e[decimalPoints], ".", e[decimalCommas], ",")
		}
		if f.Decimal == "" && e[unclearNumbers] > 0 {
			note = fmt.Sprintf("field %q stays text, because a number like \"1,234\" %v", name, errAmbiguousNumber)
			break
		}
		f.Type = Number
	case most(dates):
		if f.Dates == "" {
			f.Dates = choose(e[daysFirst], dayFirst, e[monthsFirst], monthFirst)
		}
		if f.Dates == "" && e[unclearDates] > 0 {
			note = fmt.Sprintf("field %q stays text, because a date like \"01/02/2024\" %v", name, errAmbiguousDate)
			break
		}
		f.Type = Date
	case most(bools):
		f.Type = Bool
	case most(points):
		f.Type = Geo
	case most(urls):
		f.Type = Stored
	}
	f.Long = f.Type == Text && e[longValues] > 0
	return f, note
}

// choose returns the reading that the values call for, if they call for only one.
func choose(forA int, a string, forB int, b string) string {
	switch {
	case forA > 0 && forB == 0:
		return a
	case forB > 0 && forA == 0:
		return b
	}
	return ""
}

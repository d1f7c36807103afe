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
	bools // true and false
	noes
	yeses
	falseLetters // n and f
	trueLetters  // y and t
	bits         // 0 and 1
	points
	codes         // digits that must stay text
	numbers       // strings or literals that read as numbers
	fractions     // numbers with a point or a comma
	decimalPoints // numbers that need a decimal point
	decimalCommas // numbers that need a decimal comma
	unclearPoints // "1.234"
	unclearCommas // "1,234"
	dates
	daysFirst
	monthsFirst
	unclearDates // "01/02/2024"
	clues
)

type evidence [clues]int

// flagClues has the clue of each of the flags.
var flagClues = []clue{bools, bools, noes, yeses, bits, bits, falseLetters, trueLetters, falseLetters, trueLetters}

// Add counts one value.
func (s Survey) Add(v Value) {
	if v.Kind == KindObject && v.Text == nil {
		return
	}
	e := s.of(v.Path.Name)
	text := bytes.TrimSpace(v.Text)
	e[allValues]++
	e[allWords] += 1 + bytes.Count(text, []byte(" "))
	if i := flagNumber(text); i >= 0 {
		e[flagClues[i]]++
	}
	switch {
	case v.Kind == KindObject:
		e[points]++
	case v.Kind == KindNumber:
		if e[numbers]++; hasMark(text) {
			e[fractions]++
		}
	case isURL(text):
		e[urls]++
	case len(text) > longestDate:
	case isPlaceholder(text):
		e[placeholders]++
	default:
		if narrow := narrowed(text); bytes.ContainsAny(narrow, "0123456789") && !e.addNumber(narrow) {
			e.addDate(narrow)
		}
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
		e[unclearCommas]++
	case bytes.IndexByte(text, '.') >= 0:
		e[unclearPoints]++
	}
	if e[numbers]++; hasMark(text) {
		e[fractions]++
	}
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
	case mayStartWithYear(text):
		e[unclearDates]++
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
// note, if any, tells what the values left in doubt.
func (s Survey) Infer(name string, f Field) (inferred Field, note string) {
	e := s[name]
	f.Type, f.Inferred = Text, true
	switch {
	case f.IsZone() || isTitle(name):
	case e.areFlags(name):
		f.Type = Bool
	case e.most(numbers):
		if !e.areCodes(name) {
			f, note = s.inferNumber(name, f)
		}
	case e.most(dates):
		if f.Dates == "" {
			f.Dates = choose(e[daysFirst], dayFirst, e[monthsFirst], monthFirst)
		}
		if f.Dates == "" && e[unclearDates] > 0 {
			note = fmt.Sprintf("field %q stays text, because a date like \"01/02/2024\" %v", name, errAmbiguousDate)
			break
		}
		f.Type = Date
	case e.most(points):
		f.Type = Geo
	case e.most(urls):
		f.Type, f.URLs = Stored, true
	}
	f.Ambiguous = f.Type == Text && note != ""
	f.Long = f.Type == Text && e[longValues] > 0
	return f, note
}

func (e *evidence) most(c clue) bool { return 2*e[c] > e[allValues]-e[placeholders] }

// areFlags asks more of the spellings that can be something else: a count of 0
// or 1, the code of Norway, a size or a grade.
func (e *evidence) areFlags(name string) bool {
	words := e[bools] + e[yeses] + e[noes]
	onlyFlags := words+e[falseLetters]+e[trueLetters]+e[bits] == e[allValues]-e[placeholders]
	switch {
	case e.most(bools) || !onlyFlags:
		return e.most(bools)
	case e[bools]+e[yeses] > 0 || (e[falseLetters] > 0 && e[trueLetters] > 0):
		return true
	case e[noes] > 0:
		return !hasAny(nameWords(name), "country", "lang", "language", "locale")
	}
	return e[allValues] > e[placeholders] && isFlagName(name)
}

// areCodes reports whether digits name things rather than measure them.
func (e *evidence) areCodes(name string) bool {
	if e[fractions] > e[codes] {
		return false
	}
	return e[codes] > 0 || isCodeName(name)
}

func (s Survey) inferNumber(name string, f Field) (Field, string) {
	e, note := s[name], ""
	if f.Decimal == "" {
		f.Decimal = choose(e[decimalPoints], ".", e[decimalCommas], ",")
	}
	switch {
	case f.Decimal != "":
	case e[unclearCommas] > 0:
		return f, fmt.Sprintf("field %q stays text, because a number like \"1,234\" %v", name, errAmbiguousNumber)
	case e[unclearPoints] > 0 && s.hasDecimalCommas():
		return f, fmt.Sprintf("field %q stays text, because beside decimal commas a number like \"1.234\" %v", name, errAmbiguousNumber)
	case e[unclearPoints] > 0:
		note = fmt.Sprintf(`field %q reads "1.234" as a fraction; if the point groups thousands, declare the field {"type": "number", "decimal": ","}`, name)
	}
	f.Type = Number
	return f, note
}

func (s Survey) hasDecimalCommas() bool {
	for _, e := range s {
		if e[decimalCommas] > 0 && e.most(numbers) {
			return true
		}
	}
	return false
}

// choose returns the reading that the values call for, if all but a few slips agree.
func choose(forA int, a string, forB int, b string) string {
	const overwhelming = 20
	switch {
	case forA > overwhelming*forB:
		return a
	case forB > overwhelming*forA:
		return b
	}
	return ""
}

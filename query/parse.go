package query

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads query syntax. Blank text gives the zero query; a mistake gives an [*Error].
func Parse(text string) (Query, error) {
	if len(text) > MaxLength {
		return Query{}, mistake(1, "a query holds at most %d bytes", MaxLength)
	}
	p := parser{text: []rune(text)}
	for rest, at := text, 1; rest != ""; at++ {
		r, size := utf8.DecodeRuneInString(rest)
		if rest = rest[size:]; r == utf8.RuneError && size == 1 {
			return Query{}, mistake(at, "the query is not valid UTF-8")
		}
	}
	if p.skipSpace(); p.atEnd() {
		return Query{}, nil
	}
	q := p.sequence()
	if !p.atEnd() {
		p.fail(p.at, `this ")" closes nothing`)
	}
	if p.err != nil {
		return Query{}, p.err
	}
	return q, nil
}

// A parser descends through sequence, OR, AND, NOT and a single clause. Its
// first mistake moves it to the end, so that every loop stops.
type parser struct {
	text                  []rune
	at                    int
	depth, fields, leaves int
	err                   error
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		p.err = mistake(at+1, format, args...)
	}
	p.at = len(p.text)
}

func (p *parser) atEnd() bool { return p.at >= len(p.text) }

// peek returns a character ahead, or a space past the end.
func (p *parser) peek(ahead int) rune {
	if p.at+ahead >= len(p.text) {
		return ' '
	}
	return p.text[p.at+ahead]
}

func (p *parser) skipSpace() {
	for !p.atEnd() && unicode.IsSpace(p.peek(0)) {
		p.at++
	}
}

func (p *parser) accept(literal string) bool {
	for i, r := range literal {
		if p.peek(i) != r {
			return false
		}
	}
	p.at += len(literal)
	return true
}

func (p *parser) acceptKeyword(keyword string) bool {
	p.skipSpace()
	next := p.peek(len(keyword))
	return (unicode.IsSpace(next) || strings.ContainsRune(`()"`, next)) && p.accept(keyword)
}

func (p *parser) sequence() Query {
	p.skipSpace()
	q := Query{Op: OpSequence, Position: p.at + 1}
	for ; len(q.Children) == 0 || (!p.atEnd() && p.peek(0) != ')'); p.skipSpace() {
		q.Children = append(q.Children, p.joined(OpOr, "OR", func() Query { return p.joined(OpAnd, "AND", p.unary) }))
	}
	if len(q.Children) == 1 {
		return q.Children[0]
	}
	return q
}

func (p *parser) joined(op Op, keyword string, part func() Query) Query {
	q := part()
	if !p.acceptKeyword(keyword) {
		return q
	}
	q = Query{Op: op, Position: q.Position, Children: []Query{q, part()}}
	for p.acceptKeyword(keyword) {
		q.Children = append(q.Children, part())
	}
	return q
}

func (p *parser) unary() Query {
	p.skipSpace()
	start := p.at
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxDepth {
		p.fail(start, "a query nests at most %d levels deep", MaxDepth)
		return Query{}
	}
	q := Query{Op: OpNot, Position: start + 1}
	switch signed := !unicode.IsSpace(p.peek(1)) && p.peek(1) != ')'; {
	case p.acceptKeyword("NOT"):
	case signed && p.accept("+"):
		q.Op = OpRequired
	case signed && p.accept("-"):
		q.Text = "-" // in a number field, this is a sign
	default:
		return p.clause(false)
	}
	q.Children = []Query{p.unary()}
	return q
}

// clause reads one clause. Right after a field's name, a colon is part of the value.
func (p *parser) clause(isValue bool) Query {
	start := p.at
	var q Query
	leavesBefore := p.leaves
	switch first := p.peek(0); {
	case p.atEnd() || first == ')' || (!isValue && (p.acceptKeyword("AND") || p.acceptKeyword("OR"))):
		p.fail(start, "a word, phrase or condition is missing here")
	case !isValue && (p.acceptKeyword("&&") || p.acceptKeyword("||")):
		p.fail(start, "write %s here", pick(first == '&', "AND", "OR"))
	case p.accept("("):
		if q = p.sequence(); !p.accept(")") {
			p.fail(start, `this "(" is never closed`)
		}
		if !isValue && (isPlain(&q) || isMarked(&q)) {
			q = Query{Op: OpSequence, Children: []Query{q}} // in brackets it is a clause of its own
		}
	case p.fields > 0 && strings.ContainsRune("<>=[{", first):
		q = p.comparison()
	case strings.ContainsRune("<>[{", first):
		p.fail(start, `a range needs a field, as in price:<20; write \%c to search for the character`, first)
	case p.fields > 0 && p.accept("near("):
		q = p.near(start)
	default:
		q = p.term(isValue)
	}
	if p.leaves = max(p.leaves, leavesBefore+1); p.leaves > MaxClauses {
		p.fail(start, "a query holds at most %d clauses", MaxClauses)
	}
	if q.Position == 0 {
		q.Position = start + 1
	}
	if at := p.at; p.accept("^") {
		boost, err := strconv.ParseFloat(p.run("0123456789.e+-"), 64)
		if err != nil || boost <= 0 {
			p.fail(at, `a positive number must follow "^"`)
		}
		if q = Boost(q, boost); !isBoost(q.Boost) {
			p.fail(at, boostRange)
		}
	}
	return q
}

func (p *parser) term(isValue bool) Query {
	start := p.at
	q := Query{Op: OpPhrase}
	stops := `()"^~*`
	if !isValue {
		stops += ":"
	}
	if p.peek(0) == '"' {
		q.Text = p.quoted()
	} else {
		q.Op, q.Text = OpWord, p.bare(stops, !isValue)
	}
	switch {
	case q.Op == OpWord && p.accept("*"):
		if q.Op = OpPrefix; q.Text == "" {
			q.Op = OpAll
		}
		if next := p.peek(0); !unicode.IsSpace(next) && next != ')' && next != '^' {
			p.fail(p.at-1, `"*" can only end a word, or stand alone`)
		}
	case q.Op == OpWord && q.Text == "":
		p.fail(start, `a word must come before %q`, string(p.peek(0)))
	case !isValue && p.accept(":"):
		p.skipSpace()
		p.fields++
		q = In(q.Text, p.clause(true))
		p.fields--
	case p.accept("~"):
		at := p.at - 1
		digits := p.run("0123456789")
		var err error
		if q.Distance, err = strconv.Atoi(digits); digits == "" {
			q.Distance = 1
		} else if err != nil || p.peek(0) == '.' {
			p.fail(at, `a small whole number must follow "~"`)
		}
		if q.Op == OpWord {
			q.Op = OpFuzzy
		}
	}
	return q
}

func (p *parser) run(of string) string {
	start := p.at
	for strings.ContainsRune(of, p.peek(0)) {
		p.at++
	}
	return string(p.text[start:p.at])
}

// bare reads up to white space or a stop. A backslash makes the next character plain.
func (p *parser) bare(stops string, mayBeName bool) string {
	var word []rune
	for ; !unicode.IsSpace(p.peek(0)); p.at++ {
		// A colon between digits is a time of day or a ratio, once a field is named.
		isClock := mayBeName && p.fields > 0 && p.peek(0) == ':' && len(word) > 0 && unicode.IsDigit(word[0]) && unicode.IsDigit(p.peek(1))
		if p.peek(0) == '\\' && p.at+1 < len(p.text) {
			p.at++
		} else if strings.ContainsRune(stops, p.peek(0)) && !isClock {
			break
		}
		word = append(word, p.peek(0))
	}
	return string(word)
}

func (p *parser) quoted() string {
	start := p.at
	var text []rune
	for p.at++; !p.accept(`"`); p.at++ {
		if p.accept(`\`); p.atEnd() {
			p.fail(start, "this quotation mark is never closed")
			break
		}
		text = append(text, p.peek(0))
	}
	return string(text)
}

func (p *parser) value(stops string) string {
	p.skipSpace()
	var text string
	start := p.at
	if p.peek(0) == '"' {
		text = p.quoted()
	} else {
		text = p.bare(stops, false)
	}
	if text == "" {
		p.fail(start, "a value is missing here")
	}
	return text
}

func (p *parser) comparison() Query {
	start := p.at
	q := Query{Op: OpRange}
	switch {
	case p.accept("="):
		q = Query{Op: OpEqual, Values: []string{p.value("()^")}}
	case p.accept("<"):
		q.Max.Excluded = !p.accept("=")
		q.Max.Value = p.value("()^")
	case p.accept(">"):
		q.Min.Excluded = !p.accept("=")
		q.Min.Value = p.value("()^")
	default:
		q.Min.Excluded = p.peek(0) == '{'
		p.at++
		if q.Min.Value = p.rangeEnd(); !p.acceptKeyword("TO") {
			p.fail(p.at, `"TO" must stand between the ends of a range`)
		}
		q.Max.Value = p.rangeEnd()
		if p.skipSpace(); !p.accept("]") {
			if q.Max.Excluded = true; !p.accept("}") {
				p.fail(start, "this range is never closed")
			}
		}
	}
	return q
}

func (p *parser) rangeEnd() string {
	if p.skipSpace(); p.accept("*") {
		return ""
	}
	return p.value("]}")
}

func (p *parser) near(start int) Query {
	arguments := p.text[p.at:]
	for !p.atEnd() && p.peek(0) != ')' {
		p.at++
	}
	text := string(arguments[:len(arguments)-(len(p.text)-p.at)])
	comma := strings.LastIndexByte(text, ',')
	point, isPoint := parsePoint(text[:max(comma, 0)])
	metres, isLength := parseLength(text[comma+1:])
	if !isPoint || !isLength || !p.accept(")") {
		p.fail(start, "write near(latitude, longitude, radius), with the radius in m, km or mi")
	}
	return Query{Op: OpNear, Point: point, Metres: metres}
}

func parsePoint(text string) (Point, bool) {
	first, second, _ := strings.Cut(text, ",")
	lat, latErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	lon, lonErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	p := Point{lat, lon}
	return p, latErr == nil && lonErr == nil && p.isValid()
}

func (p Point) isValid() bool { return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180 }

var metresIn = map[string]float64{"m": 1, "km": 1000, "mi": 1609.344}

func parseLength(text string) (metres float64, ok bool) { return parseMeasure(text, metresIn) }

// parseMeasure reads a number of 0 or more that is followed by one of some units.
func parseMeasure(text string, units map[string]float64) (float64, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	unit, known := units[text[len(number):]]
	return amount * unit, err == nil && known && amount >= 0 && !math.IsInf(amount*unit, 0)
}

// isPlain reports whether q is a plain word, of which Match says how many must hold.
func isPlain(q *Query) bool {
	return q.Text != "" && (q.Op == OpWord || q.Op == OpPrefix || q.Op == OpFuzzy)
}

func isMarked(q *Query) bool { return q.Op == OpRequired || q.Op == OpNot }

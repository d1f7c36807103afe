package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A measureUnit is the names of one unit of measure, each of one or two words.
type measureUnit struct {
	names []string
	// mark stands for the unit right after a number.
	mark string
}

// units finds a unit by any of its names, written without spaces, or by its mark.
var units = func() map[string]*measureUnit {
	byName := map[string]*measureUnit{}
	for _, list := range []string{
		`",in,inch,inches`, `',ft,foot,feet`, "yd,yds,yard,yards",
		"mm,millimeter,millimeters,millimetre,millimetres", "cm,centimeter,centimeters,centimetre,centimetres",
		"m,meter,meters,metre,metres", "km,kilometer,kilometers,kilometre,kilometres",
		"sq ft,square foot,square feet", "cu ft,cubic foot,cubic feet,cf",
		"oz,ounce,ounces,fl oz", "lb,lbs,pound,pounds", "mg,milligram,milligrams", "g,gram,grams", "kg,kilo,kilos,kilogram,kilograms",
		"ml,milliliter,milliliters,millilitre,millilitres", "l,liter,liters,litre,litres", "gal,gallon,gallons", "qt,quart,quarts",
		"v,volt,volts", "w,watt,watts", "kw,kilowatt,kilowatts", "amp,amps,ampere,amperes", "mah", "ah", "hp,horsepower", "btu,btus",
		"hz,hertz", "khz,kilohertz", "mhz,megahertz", "ghz,gigahertz", "mp,megapixel,megapixels",
		"kb,kilobyte,kilobytes", "mb,megabyte,megabytes", "gb,gig,gigs,gigabyte,gigabytes", "tb,terabyte,terabytes",
		"pk,pack,packs", "pc,pcs,piece,pieces", "ct,count", "ga,gauge", "deg,degree,degrees",
	} {
		u := &measureUnit{names: strings.Split(list, ",")}
		for _, name := range u.names {
			byName[strings.ReplaceAll(name, " ", "")] = u
		}
		if first := u.names[0]; first == `"` || first == "'" {
			u.mark, u.names = first, u.names[1:]
		}
	}
	return byName
}()

func isNumber(word string) bool {
	return word != "" && isDigit(word[0]) && strings.Trim(word, "0123456789.,") == ""
}

// A piece is a number, or a run of other characters, within a token.
type piece struct {
	text  string
	token int
}

var pieceOfToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9]+(?:[.,][0-9]+)*|["']|[^0-9."']+`) })

// pieces cuts up as many tokens, from one on, as a measure can have.
func (d *draft) pieces(first int) (pieces []piece) {
	const longestMeasure = 20
	for i := first; i < min(len(d.typed), first+longestMeasure); i++ {
		if i > first && len(pieces) > 0 && isNumber(pieces[len(pieces)-1].text) {
			if mark := gapMarks[strings.TrimSpace(d.gap(i))]; mark != "" {
				pieces = append(pieces, piece{mark, i - 1})
			}
		}
		for _, text := range pieceOfToken().FindAllString(d.typed[i].Word, -1) {
			if name, ok := strings.CutSuffix(text, "x"); ok && units[name] != nil { // 4ftx8ft
				pieces, text = append(pieces, piece{name, i}), "x"
			}
			pieces = append(pieces, piece{text, i})
		}
	}
	return pieces
}

// gapMarks are the signs between tokens that are part of a measure.
var gapMarks = map[string]string{`"`: `"`, "''": `"`, "”": `"`, "'": "'", "×": "x", "*": "x"}

// cutMeasure makes slots of a measure such as 16gb, 1-1/2 in. or 2x4, if one
// starts at a token. It returns the next token.
func (d *draft) cutMeasure(first int) int {
	if !isDigit(d.typed[first].Word[0]) {
		return first
	}
	pieces := d.pieces(first)
	var slots []textSlot
	whole := 0 // the slots that end where a token does
	for at := 0; at < len(pieces) && isNumber(pieces[at].text); at++ {
		number := d.cutNumber(pieces[at:])
		slots, at = append(slots, number), at+len(number.terms)
		if u, n := d.cutUnit(pieces, at); n > 0 {
			slots, at = append(slots, u), at+n
		}
		if at == len(pieces) || pieces[at].token > pieces[at-1].token || (pieces[at].text == "x" && !strings.Contains(d.typed[pieces[at].token].Word, "x")) {
			whole = len(slots)
		}
		if at == len(pieces) || (pieces[at].text != "x" && pieces[at].text != "by") {
			break
		}
		slots = append(slots, textSlot{role: roleTimes, word: "x", terms: []string{"x"}, first: pieces[at].token, last: pieces[at].token})
	}
	if whole == 0 || (whole == 1 && len(slots[0].terms) == 1) {
		return first
	}
	next := slots[whole-1].last + 1
	if next < len(d.typed) && d.gap(next) == "-" && isDigit(d.typed[next].Word[0]) { // 3-in-1
		return first
	}
	d.slots = append(d.slots, slots[:whole]...)
	return next
}

// cutNumber takes a number, a fraction, or a whole number and a fraction.
func (d *draft) cutNumber(pieces []piece) textSlot {
	follows := func(i int, gaps ...string) bool {
		return i < len(pieces) && isNumber(pieces[i].text) && pieces[i].token > pieces[i-1].token && slices.Contains(gaps, d.gap(pieces[i].token))
	}
	n := 1
	if follows(1, "/") {
		n = 2
	} else if follows(1, "-", " ") && follows(2, "/") {
		n = 3
	}
	s := textSlot{role: roleNumber, first: pieces[0].token, last: pieces[n-1].token}
	for _, p := range pieces[:n] {
		s.terms = append(s.terms, p.text)
	}
	s.word = strings.Join(s.terms, "/")
	return s
}

// cutUnit returns the unit that starts at a piece, and how many pieces it takes.
func (d *draft) cutUnit(pieces []piece, at int) (textSlot, int) {
	for n := min(2, len(pieces)-at); n > 0; n-- {
		name := pieces[at].text
		if n == 2 {
			name += pieces[at+1].text
		}
		if u := units[name]; u != nil && (n == 1 || strings.Contains(u.names[0], " ")) {
			s := textSlot{role: roleUnit, unit: u, terms: []string{d.termOf(name)}, first: pieces[at].token, last: pieces[at+n-1].token}
			if name != u.mark {
				s.word = name
			}
			return s, n
		}
	}
	return textSlot{}, 0
}

func (d *draft) readMeasure(c clause) {
	var numbers, crossed []string
	sides := 0
	for i := c.from; i < c.to; i++ {
		switch s := &d.slots[i]; s.role {
		case roleUnit:
			d.readQuantity(i - 1)
		case roleNumber:
			numbers, sides = append(numbers, s.word), sides+1
			crossed = append(crossed, s.terms...)
			if len(s.terms) == 1 {
				d.readNumber(i)
			}
		default:
			crossed = append(crossed, "x")
		}
	}
	if sides > 1 { // 2x4 is also "2 in. x 4 in."
		d.readTerms(respelled, c.from, c.to, sides-1, crossed...)
		d.readTerms(respelled, c.from, c.to, 0, strings.Join(numbers, "x"))
	}
	var typed []string
	for _, t := range d.typed[d.slots[c.from].first : d.slots[c.to-1].last+1] {
		typed = append(typed, t.Term)
	}
	if last := &d.slots[c.to-1]; sides > 1 || last.word != "" {
		d.readTerms(respelled, c.from, c.to, 0, typed...)
	}
}

// readQuantity reads a number and the unit after it under each of the unit's names.
func (d *draft) readQuantity(slot int) {
	number, u := d.slots[slot].terms, d.slots[slot+1].unit
	head, last := slices.Clip(number[:len(number)-1]), number[len(number)-1]
	for _, name := range u.names {
		apart := slices.Clip(number)
		for word := range strings.FieldsSeq(name) {
			apart = append(apart, d.termOf(word))
		}
		d.readTerms(respelled, slot, slot+2, 0, apart...)
		d.readTerms(respelled, slot, slot+2, 0, append(head, last+strings.ReplaceAll(name, " ", ""))...)
	}
	if u.mark != "" && d.isWritten(last, last+u.mark) {
		lexemes := slices.Clone(d.slots[slot].own.lexemes)
		lexemes[len(lexemes)-1] = d.lexeme(lexeme{term: last, word: last + u.mark})
		d.read(respelled, slot, slot+2, d.phrase(reach{}, 0, lexemes...))
	}
}

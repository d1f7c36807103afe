package zones

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A number is a float64 plus what rounding took from a large int64.
type number struct {
	float float64
	rest  int16
}

func (n number) appendKey(dst Key) Key {
	return binary.BigEndian.AppendUint16(appendFloat(append(dst, tagNumber), n.float), uint16(n.rest)^1<<15)
}

func numberOf(k Key) number {
	return number{floatAt(k[1:]), int16(binary.BigEndian.Uint16(k[9:]) ^ 1<<15)}
}

func fromInt(i int64) number {
	f := float64(i)
	return number{f, int16(i - int64(f/2)*2)} // f/2 keeps 2^63 in range
}

func (n number) String() string {
	switch size := math.Abs(n.float); {
	case size >= 1<<53 && size <= 1<<63 && (n.float < 1<<63 || n.rest < 0):
		return strconv.FormatInt(int64(n.float/2)*2+int64(n.rest), 10)
	case size >= 1e21:
		return strconv.FormatFloat(n.float, 'g', -1, 64)
	}
	return strconv.FormatFloat(n.float, 'f', -1, 64)
}

// parseNumber reads a number as JSON or a spreadsheet writes it: perhaps with a
// currency, a per cent sign, grouped thousands or a decimal comma.
func parseNumber(text []byte, decimalComma bool) (number, bool) {
	if len(text) > 400 {
		return number{}, false
	}
	var buffer [40]byte
	plain := buffer[:0]
	text, negative := unsigned(text)
	if negative {
		plain = append(plain, '-')
	}
	mark, grouper := '.', ','
	if decimalComma {
		mark, grouper = ',', '.'
	}
	run, grouped := 0, false // digits since the last separator
	for leadingZero := len(text) > 0 && text[0] == '0'; len(text) > 0; {
		r, size := utf8.DecodeRune(text)
		if '0' <= r && r <= '9' {
			plain, run = append(plain, byte(r)), run+1
		} else if r == grouper || r == '\'' || r == '’' || unicode.IsSpace(r) {
			if run == 0 || run > 3 || (grouped && run < 2) || leadingZero {
				return number{}, false
			}
			run, grouped = 0, true
		} else {
			break
		}
		text = text[size:]
	}
	if grouped && run != 3 {
		return number{}, false
	}
	if len(text) == 0 {
		if i, err := strconv.ParseInt(string(plain), 10, 64); err == nil {
			if -1<<53 < i && i < 1<<53 {
				return number{float: float64(i)}, true
			}
			return fromInt(i), true
		}
	} else if rune(text[0]) == mark {
		plain, text = append(plain, '.'), text[1:]
	}
	if len(bytes.Trim(text, "0123456789eE+-")) > 0 {
		return number{}, false
	}
	f, err := strconv.ParseFloat(string(append(plain, text...)), 64)
	return number{float: f}, err == nil
}

// narrowed turns full-width digits and signs into ASCII.
func narrowed(text []byte) []byte {
	const leadByte = 0xef // of all full-width forms
	if bytes.IndexByte(text, leadByte) < 0 {
		return text
	}
	return width.Fold.Bytes(text)
}

// unsigned returns a number without the signs and currency around its digits.
func unsigned(text []byte) (digits []byte, negative bool) {
	if len(text) == 0 || (isDigit(text[0]) && isDigit(text[len(text)-1])) {
		return text, false
	}
	digits = trimCurrency(bytes.TrimSuffix(text, []byte("%")))
	if len(digits) == 0 {
		return nil, false
	}
	first, size := utf8.DecodeRune(digits)
	last := len(digits) - 1
	switch {
	case first == '-' || first == '−' || first == '+':
		return trimCurrency(digits[size:]), first != '+'
	case first == '(' && digits[last] == ')' && len(bytes.Trim(text, "()0123456789")) > 0: // as accounts write, unlike "(2019)"
		return trimCurrency(digits[1:last]), true
	case digits[last] == '-' && last > 0 && hasMark(digits[last-1:]): // a round price, "12,-"
		return digits[:last], false
	case digits[last] == '-' && last > 0 && isDigit(digits[last-1]) && hasMark(digits):
		return digits[:last], true
	}
	return digits, false
}

// currencies are those written in letters that no one takes for a word or a unit.
var currencies = []string{
	"USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "INR", "BRL", "MXN", "SEK", "NOK", "DKK", "PLN", "CZK",
	"HUF", "ZAR", "SGD", "HKD", "KRW", "AED", "US$", "CA$", "AU$", "A$", "C$", "R$", "kr", "zł", "Kč",
}

func trimCurrency(text []byte) []byte {
	text = bytes.TrimSpace(text)
	for _, name := range currencies {
		// "CAD100" may be a model number.
		if rest, ok := bytes.CutPrefix(text, []byte(name)); ok && len(rest) > 0 && (!isDigit(rest[0]) || name[len(name)-1] == '$') {
			return bytes.TrimSpace(rest)
		}
		if rest, ok := bytes.CutSuffix(text, []byte(name)); ok {
			return bytes.TrimSpace(rest)
		}
	}
	return bytes.TrimFunc(text, isCurrencyOrSpace)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasMark(text []byte) bool {
	return bytes.IndexByte(text, '.') >= 0 || bytes.IndexByte(text, ',') >= 0
}

func isCurrencyOrSpace(r rune) bool {
	return r == ' ' || r == '$' || (r >= utf8.RuneSelf && (unicode.Is(unicode.Sc, r) || unicode.IsSpace(r)))
}

// hasAmbiguousComma reports whether text is a number like "1,234".
func hasAmbiguousComma(text []byte) bool {
	if bytes.IndexByte(text, ',') < 0 {
		return false
	}
	_, ok := parseNumber(text, true)
	return ok
}

// isCode reports whether a string that parses as a number would lose something
// as one: a barcode's leading zero, a phone's plus, digits past an int64, or
// the "e" of a model number.
func isCode(text []byte) bool {
	if len(text) > 1 && text[0] == '0' && isDigit(text[1]) {
		return true
	}
	if len(text) < 8 && !bytes.ContainsAny(text, "eE") {
		return false
	}
	if hasMark(text) || bytes.Contains(text, []byte("%")) || len(trimCurrency(text)) < len(text) {
		return false
	}
	if len(text) > 18 {
		_, err := strconv.ParseInt(string(text), 10, 64)
		return err != nil
	}
	return (text[0] == '+' && len(text) > 7) || (bytes.ContainsAny(text, "eE") && !bytes.ContainsAny(text[1:], "+-"))
}

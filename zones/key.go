package zones

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Key is a whole value in a form whose byte order is the order of the values.
// Its first byte is its type, so that one column can hold several.
type Key []byte

const (
	tagBool = 1 + iota
	tagNumber
	tagDate
	tagGeo
	tagString
)

// KeyRange returns the bounds, the second excluded, of the keys of a type.
func KeyRange(t Type) (from, to Key) {
	tag := byte(tagString)
	switch t {
	case Bool:
		tag = tagBool
	case Number:
		tag = tagNumber
	case Date:
		tag = tagDate
	case Geo:
		tag = tagGeo
	}
	return Key{tag}, Key{tag + 1}
}

// AppendKey appends the key of v as a value of the field's type, or says why v
// is not one. An inferred field keeps such a value with [AppendStringKey].
func (f Field) AppendKey(dst Key, v Value) (Key, error) {
	text := bytes.TrimSpace(v.Text)
	if v.Kind == KindObject && (f.Type != Geo || text == nil) {
		return dst, &typeError{"", f.Type}
	}
	switch f.Type {
	case Number:
		text = narrowed(text)
		decimalComma := f.Decimal == "," && v.Kind == KindString
		n, ok := parseNumber(text, decimalComma)
		if !ok && (f.Decimal == "" || f.Inferred) { // only the other mark makes it a number
			n, ok = parseNumber(text, !decimalComma)
		} else if ok && f.Decimal == "" && hasAmbiguousComma(text) {
			return dst, fmt.Errorf("%q %w", text, errAmbiguousNumber)
		}
		if ok && (!f.Inferred || v.Kind != KindString || !isCode(text) || hasMark(text)) {
			return n.appendKey(dst), nil
		}
	case Date:
		when, _, err := f.ParseDate(text)
		if err != nil {
			return dst, err
		}
		return AppendTimeKey(dst, when), nil
	case Bool:
		if truth, ok := parseBool(text); ok {
			return append(dst, tagBool, truth), nil
		}
	case Geo:
		if lat, lon, ok := parsePoint(text); ok {
			return AppendPointKey(dst, lat, lon), nil
		}
	case Stored:
		if isURL(text) {
			return dst, nil
		}
	default:
		return AppendStringKey(dst, text), nil
	}
	return dst, &typeError{string(text), f.Type}
}

// ErrAmbiguous is wrapped by the error for a number or date that reads two ways.
var ErrAmbiguous = errors.New("reads two ways")

var (
	errAmbiguousNumber = fmt.Errorf(`%w: declare the field {"type": "number", "decimal": "."} or with ","`, ErrAmbiguous)
	errAmbiguousDate   = fmt.Errorf(`%w: declare the field {"type": "date", "dates": "dmy"} or with "mdy"`, ErrAmbiguous)
)

type typeError struct {
	text string
	want Type
}

func (e *typeError) Error() string {
	want := "a " + string(e.want)
	switch e.want {
	case Geo:
		want = "a point with lat from -90 to 90 and lon from -180 to 180"
	case Bool:
		want = "true or false, yes or no, or 1 or 0"
	case Text:
		want = "text"
	}
	if e.text == "" {
		return "an object is not " + want
	}
	return fmt.Sprintf("%.60q is not %s", e.text, want)
}

// AppendStringKey appends the key of a string, which ignores case and outer spaces.
func AppendStringKey(dst Key, text []byte) Key {
	dst, text = append(dst, tagString), bytes.TrimSpace(text)
	start := len(dst)
	for _, c := range text {
		if c >= utf8.RuneSelf {
			return norm.NFC.Append(dst[:start], cases.Fold().Bytes(text)...)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// AppendTimeKey appends the key of an instant.
func AppendTimeKey(dst Key, t time.Time) Key {
	dst = binary.BigEndian.AppendUint64(append(dst, tagDate), uint64(t.Unix())^signBit)
	return binary.BigEndian.AppendUint32(dst, uint32(t.Nanosecond()))
}

// AppendPointKey appends the key of a point. Points are in order of latitude.
func AppendPointKey(dst Key, lat, lon float64) Key {
	return appendFloat(appendFloat(append(dst, tagGeo), lat), lon)
}

const signBit = 1 << 63

func appendFloat(dst Key, x float64) Key {
	bits := math.Float64bits(x)
	if x < 0 {
		return binary.BigEndian.AppendUint64(dst, ^bits)
	}
	return binary.BigEndian.AppendUint64(dst, bits|signBit)
}

func floatAt(b []byte) float64 {
	bits := binary.BigEndian.Uint64(b)
	if bits&signBit == 0 {
		return math.Float64frombits(^bits)
	}
	return math.Float64frombits(bits &^ signBit)
}

// AppendMeasures appends a number, a date as Unix seconds, or a point's latitude
// and longitude.
func (k Key) AppendMeasures(dst []float64) []float64 {
	switch k[0] {
	case tagDate:
		return append(dst, float64(k.time().Unix()))
	case tagGeo:
		return append(dst, floatAt(k[1:]), floatAt(k[9:]))
	}
	return append(dst, floatAt(k[1:]))
}

// Point returns the coordinates of a point.
func (k Key) Point() (lat, lon float64) { return floatAt(k[1:]), floatAt(k[9:]) }

func (k Key) time() time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(k[1:])^signBit), int64(binary.BigEndian.Uint32(k[9:]))).UTC()
}

// IsString reports whether the key is a string's. Its text is then k[1:].
func (k Key) IsString() bool { return k[0] == tagString }

// String writes the value as a query would.
func (k Key) String() string {
	switch k[0] {
	case tagBool:
		return strconv.FormatBool(k[1] == 1)
	case tagNumber:
		return numberOf(k).String()
	case tagDate:
		return k.time().Format(time.RFC3339Nano)
	case tagGeo:
		lat, lon := k.Point()
		return fmt.Sprint(lat, ",", lon)
	}
	return string(k[1:])
}

// flags are the spellings of false and true, in pairs.
var flags = []string{"false", "true", "no", "yes", "0", "1", "n", "y", "f", "t"}

// flagNumber returns the place of text among the flags, or -1.
func flagNumber(text []byte) int {
	return slices.IndexFunc(flags, func(flag string) bool { return len(flag) == len(text) && strings.EqualFold(flag, string(text)) })
}

func parseBool(text []byte) (truth byte, ok bool) {
	i := flagNumber(text)
	return byte(i & 1), i >= 0
}

func parsePoint(text []byte) (lat, lon float64, ok bool) {
	first, second, _ := bytes.Cut(text, []byte(","))
	lat, latErr := strconv.ParseFloat(string(bytes.TrimSpace(first)), 64)
	lon, lonErr := strconv.ParseFloat(string(bytes.TrimSpace(second)), 64)
	return lat, lon, latErr == nil && lonErr == nil && math.Abs(lat) <= 90 && math.Abs(lon) <= 180
}

var urlStarts = []string{"https://", "http://", "//", "ftp://", "data:image/"}

// isURL accepts one URL or a list of them.
func isURL(text []byte) bool {
	for word := range bytes.FieldsSeq(text) {
		if !slices.ContainsFunc(urlStarts, func(start string) bool { return bytes.HasPrefix(word, []byte(start)) }) {
			return false
		}
	}
	return true
}

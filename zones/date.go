package zones

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

// ParseDate reads a date in any common spelling. A bare day comes back as its
// first instant in UTC, with wholeDay set.
func (f Field) ParseDate(text []byte) (when time.Time, wholeDay bool, err error) {
	text = narrowed(text)
	order := f.Dates
	if order == "" {
		order = dayFirst
	}
	when, wholeDay, ok := parseDate(text, order)
	if f.Dates == "" && !isYearFirst(text) {
		other, otherWhole, otherOK := parseDate(text, monthFirst)
		if (ok && otherOK && !other.Equal(when)) || ((ok || otherOK) && mayStartWithYear(text)) {
			return when, false, fmt.Errorf("%q %w", text, errAmbiguousDate)
		}
		if otherOK {
			when, wholeDay, ok = other, otherWhole, true
		}
	}
	if !ok {
		return when, false, &typeError{string(text), Date}
	}
	return when, wholeDay, nil
}

func isYearFirst(text []byte) bool {
	return len(text) > 4 && len(bytes.TrimLeft(text[:4], "0123456789")) == 0
}

// mayStartWithYear reports whether a date is written like "24-03-15".
func mayStartWithYear(text []byte) bool {
	return len(text) >= 8 && text[2] == '-' && text[5] == '-' && isDigit(text[3]) && (len(text) == 8 || !isDigit(text[8]))
}

const longestDate = 80

func parseDate(text []byte, order string) (when time.Time, wholeDay, ok bool) {
	if len(text) < 6 || len(text) > longestDate || !bytes.ContainsAny(text, "0123456789") {
		return when, false, false
	}
	day, clock := string(text), ""
	if colon := strings.IndexByte(day, ':'); colon >= 0 {
		cut := strings.LastIndexAny(day[:colon], " Tt")
		if cut < 0 {
			return when, false, false
		}
		day, clock = strings.TrimSuffix(day[:cut], " at"), day[cut+1:]
		clock, _, _ = strings.Cut(clock, " (") // JavaScript names the zone after its offset
		// C's ctime puts the year last, and Go's Time.String the zone's name.
		if words := strings.Fields(clock); len(words) > 1 {
			last := words[len(words)-1]
			isYear := len(last) == 4 && strings.Trim(last, "0123456789") == ""
			if isYear {
				day += " " + last
			}
			if isYear || (len(words) == 3 && strings.ContainsAny(words[1][:1], "+-")) {
				clock = strings.Join(words[:len(words)-1], " ")
			}
		}
	}
	if when, ok = parseDay(day, order); !ok || clock == "" {
		return when, ok, ok
	}
	t, ok := parseClock(clock)
	return time.Date(when.Year(), when.Month(), when.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), t.Location()), false, ok
}

var clockLayouts = []string{
	"15:04:05Z07:00", "15:04:05", "15:04", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04Z0700",
	"3:04:05PM", "3:04PM", "3:04:05PMZ07:00", "3:04PMZ07:00",
}

var clockSpelling = strings.NewReplacer(" ", "", "\u202f", "", "UTC+", "+", "GMT+", "+", "UTC-", "-", "GMT-", "-", "UTC", "Z", "GMT", "Z")

func parseClock(clock string) (time.Time, bool) {
	clock = clockSpelling.Replace(strings.ToUpper(clock))
	for _, layout := range clockLayouts {
		if t, err := time.ParseInLocation(layout, clock, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

var eastAsianDay = strings.NewReplacer("年", "-", "月", "-", "日", "")

func parseDay(text, order string) (time.Time, bool) {
	if strings.HasSuffix(text, "日") {
		text = eastAsianDay.Replace(text)
	}
	var parts []string
	month := 0
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,./-", r) }) {
		switch {
		case len(parts) == 3:
			return time.Time{}, false
		case part[0] >= '0' && part[0] <= '9':
			parts = append(parts, part)
		case month == 0 && monthNamed(part) > 0:
			month = monthNamed(part)
		case len(parts) > 0 || !isWeekday(part):
			return time.Time{}, false
		}
	}
	var y, m, d string
	switch {
	case month > 0 && len(parts) == 2 && len(parts[0]) == 4 && isYearFirst([]byte(text)):
		y, m, d = parts[0], strconv.Itoa(month), parts[1]
	case month > 0 && len(parts) == 2:
		y, m, d = parts[1], strconv.Itoa(month), strings.TrimRight(parts[0], "stndrh")
	case month > 0 || len(parts) != 3 || strings.Contains(strings.TrimSuffix(text, ","), ",") || !strings.ContainsAny(text, "./-"):
		return time.Time{}, false
	case len(parts[0]) == 4:
		y, m, d = parts[0], parts[1], parts[2]
	case len(parts[2]) == 2 && len(text) < 8 && !strings.Contains(text, "/"): // a version such as 1.2.10
		return time.Time{}, false
	case order == dayFirst:
		y, m, d = parts[2], parts[1], parts[0]
	default:
		y, m, d = parts[2], parts[0], parts[1]
	}
	layout := "2006 1 2"
	if len(y) == 2 {
		layout = "06 1 2"
	}
	day, err := time.Parse(layout, y+" "+m+" "+d)
	return day, err == nil
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return int(m)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if abbreviates(word, d.String()) {
			return true
		}
	}
	return false
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

package zones

import (
	"slices"
	"strings"
	"unicode"
)

// nameWords returns the words of the last part of a name such as "item.postalCode", in lower case.
func nameWords(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name[strings.LastIndexByte(name, '.')+1:] {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func isFlagName(name string) bool {
	words := nameWords(name)
	return strings.HasSuffix(name, "?") || (len(words) > 1 && hasAny(words[:1], "is", "has", "can")) ||
		(len(words) == 1 && hasAny(words, "active", "enabled", "disabled", "published", "visible", "featured"))
}

// isCodeName reports whether a name ends in a kind of code, as "Variant SKU" does and "sku_count" does not.
func isCodeName(name string) bool {
	words := nameWords(name)
	if last := len(words) - 1; last > 0 && hasAny(words[last:], "code", "number", "no") {
		return hasAny(words[last-1:last], "model", "part", "item", "article", "serial", "postal", "post", "bar", "product") ||
			isCodeName(words[last-1])
	}
	return hasAny(words[max(0, len(words)-1):], "sku", "upc", "ean", "gtin", "isbn", "mpn", "barcode", "zip", "zipcode", "postcode", "phone")
}

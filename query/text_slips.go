package query

import "strings"

// The costs of slips, as negative logarithms of their odds. People drop and
// double letters, swap them and mix up vowels far more often than they type a
// stray letter, and they seldom get the first one wrong.
const (
	doublingCost    = 3.0
	swapCost        = 4.5
	omissionCost    = 5.0
	soundAlikeCost  = 6.0
	extraVowelCost  = 6.0
	extraLetterCost = 7.5
	nextKeyCost     = 8.0
	otherLetterCost = 9.5
	firstLetterCost = 3.0
)

// slipCost returns the cost of the likeliest slips that turn meant into typed.
func slipCost(typedWord, meantWord string) float64 {
	typed, meant := []rune(typedWord), []rune(meantWord)
	width := len(meant) + 1
	costs := make([]float64, (len(typed)+1)*width)
	for at := 1; at < len(costs); at++ {
		i, j := at/width, at%width
		cost := float64(len(costs)) * otherLetterCost
		if i > 0 {
			cost = costs[at-width] + pick(isDoubled(typed, i-1), doublingCost, pick(isVowel(typed[i-1]), extraVowelCost, extraLetterCost))
		}
		if j > 0 {
			cost = min(cost, costs[at-1]+pick(isDoubled(meant, j-1), doublingCost, omissionCost))
		}
		if i > 0 && j > 0 {
			cost = min(cost, costs[at-width-1]+changeCost(typed[i-1], meant[j-1]))
		}
		if i > 1 && j > 1 && typed[i-1] == meant[j-2] && typed[i-2] == meant[j-1] {
			cost = min(cost, costs[at-2*width-2]+swapCost)
		}
		costs[at] = cost
	}
	return costs[len(costs)-1] + pick(typed[0] == meant[0], 0, firstLetterCost)
}

func isDoubled(word []rune, at int) bool { return at > 0 && word[at-1] == word[at] }

func isVowel(r rune) bool { return strings.ContainsRune("aeiouy", r) }

func changeCost(a, b rune) float64 {
	const soundAlike, keyboard = "zsckq gj mn dt bp fv", "qwertyuiop asdfghjkl zxcvbnm"
	adjoin := func(letters string) bool {
		i, j := strings.IndexRune(letters, a), strings.IndexRune(letters, b)
		return i >= 0 && j >= 0 && (i == j+1 || j == i+1)
	}
	switch {
	case a == b:
		return 0
	case (isVowel(a) && isVowel(b)) || adjoin(soundAlike):
		return soundAlikeCost
	case adjoin(keyboard):
		return nextKeyCost
	}
	return otherLetterCost
}

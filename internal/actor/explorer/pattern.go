package explorer

import (
	"regexp/syntax"
	"strings"
)

// matching returns a text that a field's pattern takes. variety picks among the characters of a class.
func matching(pattern string, variety int) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var text strings.Builder
	var write func(*syntax.Regexp)
	write = func(re *syntax.Regexp) {
		switch re.Op {
		case syntax.OpLiteral:
			text.WriteString(string(re.Rune))
		case syntax.OpCharClass:
			variety++
			text.WriteRune(memberOf(re.Rune, variety))
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			text.WriteByte('a')
		case syntax.OpAlternate, syntax.OpCapture:
			write(re.Sub[0])
		case syntax.OpConcat:
			for _, sub := range re.Sub {
				write(sub)
			}
		case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
			times := max(re.Min, 3)
			if re.Op == syntax.OpRepeat && re.Max >= 0 {
				times = min(times, re.Max)
			}
			for range times {
				write(re.Sub[0])
			}
		}
	}
	write(parsed)
	return text.String()
}

// memberOf returns a letter or a digit of a class, given as pairs of bounds, or else its first character.
func memberOf(ranges []rune, variety int) rune {
	const plain = "abcdefghABCDEFGH12345678"
	for i := range len(plain) {
		r := rune(plain[(i+variety)%len(plain)])
		for j := 0; j+1 < len(ranges); j += 2 {
			if ranges[j] <= r && r <= ranges[j+1] {
				return r
			}
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return ranges[0]
}

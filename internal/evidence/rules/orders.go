package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// direction is 1 or -1 if the values never fall or never rise, 2 if both, and 0 if neither.
func direction[T cmp.Ordered](values []T) int {
	up, down := slices.IsSorted(values), slices.IsSortedFunc(values, func(a, b T) int { return cmp.Compare(b, a) })
	switch {
	case up && down:
		return 2
	case up:
		return 1
	case down:
		return -1
	}
	return 0
}

// measures reads a column as numbers of one unit or as dates, in each way that it can be read.
func measures(cells []string) (kind string, readings [][]float64) {
	var numbers []float64
	units := map[string]bool{}
	for _, cell := range cells {
		if n, unit, ok := numberIn(cell); ok {
			numbers, units[unit] = append(numbers, n), true
		}
	}
	if seconds := durations(cells); len(units) > 1 && seconds != nil {
		return "durations", [][]float64{seconds}
	}
	ambiguous := slices.ContainsFunc(cells, func(cell string) bool { return len(cell) > 4 && cell[len(cell)-4] == '.' }) &&
		slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell[max(0, len(cell)-3):], ".") })
	if len(numbers) == len(cells) && len(units) == 1 && !ambiguous {
		return "numbers", [][]float64{numbers}
	}
	for _, monthFirst := range []bool{false, true} {
		var days []float64
		for _, cell := range cells {
			if dates := datesIn(cell, monthFirst); len(dates) == 1 && len(cell) < 36 {
				days = append(days, float64(dates[0].Unix()))
			}
		}
		if len(days) == len(cells) && len(days) > 0 {
			kind, readings = "dates", append(readings, days)
		}
	}
	if kind == "" {
		if readings = append(datesOfUnknownMonths(cells), datesWithShortYears(cells)...); len(readings) > 0 && len(cells) > 0 {
			kind = "dates"
		}
	}
	return kind, readings
}

// datesWithShortYears reads cells such as "03/04/27" in each way that fits them all.
func datesWithShortYears(cells []string) (readings [][]float64) {
	for _, layout := range []string{"1/2/06", "2/1/06", "06/01/02", "02.01.06", "02-01-06", "06-01-02", "06.01.02"} {
		var days []float64
		for _, cell := range cells {
			if day, err := time.Parse(layout, latinDigits(cell)); err == nil {
				days = append(days, float64(day.Unix()))
			}
		}
		if len(days) == len(cells) {
			readings = append(readings, days)
		}
	}
	return readings
}

var namedDate = regexp.MustCompile(`^(\d\d?)\.? (\pL[\pL\pM.׳ ]{1,20}?),? (\d{4})\b[^\d]{0,4}$`)

// datesOfUnknownMonths reads dates in any language. Within a year it takes the months to be in order, one way or the other, as they first come.
func datesOfUnknownMonths(cells []string) (readings [][]float64) {
	var months []string
	var rising, falling []float64
	for _, cell := range cells {
		m := namedDate.FindStringSubmatch(latinDigits(cell))
		if m == nil {
			return nil
		}
		if !slices.Contains(months, m[2]+m[3]) {
			months = append(months, m[2]+m[3])
		}
		day, _ := strconv.Atoi(m[1])
		year, _ := strconv.Atoi(m[3])
		date, month := float64(year)*1e6+float64(day), float64(slices.Index(months, m[2]+m[3]))*100
		rising, falling = append(rising, date+month), append(falling, date-month)
	}
	return [][]float64{rising, falling}
}

// durations reads cells such as "2h" and "12d" as seconds, if all are of that form.
func durations(cells []string) (seconds []float64) {
	const minute, hour, day = 60, 3600, 86400
	lengths := map[string]float64{"ms": 0.001, "s": 1, "m": minute, "min": minute, "h": hour, "d": day, "w": 7 * day, "mo": 30 * day, "y": 365 * day}
	for _, cell := range cells {
		n, _, ok := numberIn(cell)
		length := lengths[strings.TrimLeft(cell, "0123456789., ")]
		if !ok || length == 0 {
			return nil
		}
		seconds = append(seconds, n*length)
	}
	return seconds
}

// spellings are the keys by which text may rightly be sorted.
func spellings(cells []string) (keys [][]string) {
	plain := func(cell string) string { return strings.ToLower(unaccented(cell)) }
	for _, key := range []func(string) string{
		func(cell string) string { return cell }, strings.ToLower, plain,
		func(cell string) string { return letters(plain(cell)) },
		func(cell string) string {
			return digits.ReplaceAllStringFunc(plain(cell), func(n string) string { return strings.Repeat("0", max(0, 12-len(n))) + n })
		},
		func(cell string) string { return plain(cell[strings.LastIndex(cell, " ")+1:]) },
		func(cell string) string {
			if first, rest, ok := strings.Cut(plain(cell), " "); ok && len(first) <= 3 {
				return rest
			}
			return plain(cell)
		},
	} {
		var column []string
		for _, cell := range cells {
			column = append(column, key(cell))
		}
		keys = append(keys, column)
	}
	return keys
}

// orderOf is the direction of a column in the order of its type, or 0 if it is in none.
func orderOf(cells []string) (kind string, dir int) {
	kind, readings := measures(cells)
	for _, values := range readings {
		dir = cmp.Or(dir, direction(values))
	}
	if kind == "" {
		for _, keys := range spellings(cells) {
			dir = cmp.Or(dir, direction(keys))
		}
	}
	return kind, dir
}

// areCapitalsApart reports whether names are in the order of their bytes, in which "Zoe" comes before "adam". Codes and file names rightly are.
func areCapitalsApart(cells []string) bool {
	isName := func(cell string) bool {
		return !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" -'’", r) }) && cell != strings.ToUpper(cell)
	}
	return len(cells) > 3 && !slices.ContainsFunc(cells, func(cell string) bool { return !isName(cell) }) && direction(cells) != 0 && direction(spellings(cells)[1]) == 0 && len(seam(cells)) > 0
}

// seam returns the first two neighbours of which only one begins with a capital.
func seam(cells []string) []string {
	isCapital := func(cell string) bool { return unicode.IsUpper([]rune(cell)[0]) }
	for i := 1; i < len(cells); i++ {
		if isCapital(cells[i-1]) != isCapital(cells[i]) {
			return cells[i-1 : i+1]
		}
	}
	return nil
}

// areQuantities reports whether cells are numbers with various words, as "5 hours ago" is, whose order their spelling does not tell.
func areQuantities(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !digits.MatchString(cell) || len(strings.Fields(cell)) > 5
	}) && slices.ContainsFunc(cells, func(cell string) bool { return unnumbered(cell) != unnumbered(cells[0]) })
}

// areAges reports whether numbers come with several words, as in "3 days ago", which may be sorted by its date and so the other way round.
func areAges(kind string, cells []string) bool {
	return kind == "durations" || kind == "numbers" && len(strings.Fields(cells[0])) > 2
}

func isDistinct(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

// isScattered reports whether equal cells stand apart, as under no rank they would.
func isScattered(cells []string) bool {
	return len(slices.Compact(slices.Clone(cells))) > len(slices.Compact(slices.Sorted(slices.Values(cells))))+1
}

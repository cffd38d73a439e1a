package rules

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/facts"
)

func TestWhatAnAppMayMakeOfAValue(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{" Maple grove ", "MAPLE GROVE"}: true, {"Maple grove", "maple-grove"}: true, {"12.75", "13"}: true, {"12", "12,00 €"}: true,
		{"2025550143", "(202) 555-0143"}: true, {"2033-03-15", "15.03.2033"}: true, {"2033-03-15", "Mar 15, 2033"}: true, {"Zoë", "Zoe"}: true,
		{"12.75", "12"}: false, {"2033-03-15", "2033-03-14"}: false, {"Maple grove", ""}: false, {"", "Maple grove"}: false, {"4", "40"}: false,
		{"Maple grove", "Maple grove\nMaple grove"}: false, {"Maple grove", "grove, maple"}: true, {"2033-03-15", "15/03/33"}: true, {"2033-03-15", "14/03/33"}: false,
	} {
		assert.Check(t, equivalent(pair[0], pair[1]) == want, pair)
	}
}

func TestTheOrderOfAColumn(t *testing.T) {
	for cells, want := range map[string]int{
		"4|9|120|1,000": 1, "1000|120|35|4|9": 0, "2 GB|900 MB|12 kB": -1, "€9,50|€1.200,00": 1, "3 Feb 2027|14 mars 2027|1. Mai 2027": 1,
		"12/01/2027|01/02/2027|15/02/2027": 1, "item 2|Item 10|Öl": 1, "Ann Young|Bo Ash|Cy Brown": 1, "Bo|Zed|Al": 0,
		"38 КБ|4,5 МБ|1,2 ГБ": 1, "R$ 9,50|R$ 64,00|R$ 1.450,00": 1, "90 руб.|450 руб.|1 200 руб.": 1, "2 Go|900 Mo|12 ko": -1, "٩|١٢|١٬٠٠٠": 1, "2026. 9. 30.|2026. 10. 3.|2027. 1. 2.": 1, "30 мая 2026|2 июня 2026|1 янв. 2027": 1,
		"3 Oca 2025|1 Şub 2025|9 Şub 2025|2 Oca 2026": 1, "9 Şub 2026|1 Şub 2026|3 Ağu 2025": -1, "1 Oca 2025|12 Haz 2026|13 Tem 2025": 0,
		"11/23/25|02/02/26|12/24/26": 1, "01/13/26|02/14/25|03/15/26": 0, "٩٫٥٠ ر.س|١٢٠٫٠٠ ر.س": 1,
	} {
		_, dir := orderOf(strings.Split(cells, "|"))
		assert.Check(t, dir == want, cells)
	}
}

func TestHowATextCameBack(t *testing.T) {
	const sent = `Maple grove Zoë 東京 & d'Or inn`
	for line, want := range map[string]damage{
		sent + " (new)": intact, "Maple grove Zoë…": intact, "Maple grove Zoë … inn": intact, "Maple grove Zoë 東京 & d’Or inn": intact,
		"Maple grove Zoë 東京": cut, "Maple grove Zoë ?? & d'Or inn": garbled, "Maple grove Zoë 東京 &amp; d'Or inn": garbled, `Maple grove Zoë 東京 & d\'Or inn`: garbled,
	} {
		assert.Check(t, damageOf(sent, line) == want, line)
	}
}

func TestWhatIsOnlyAMoment(t *testing.T) {
	for text, want := range map[string]bool{
		"Just now": true, "5 minutes ago": true, "3 days ago": true, "15.03.2033 14:30": true, "Mar 15, 2033": true,
		"Buy now": false, "Book 15.03.2033": false, "Snooze 5 minutes": false,
	} {
		assert.Check(t, isMoment(text) == want, text)
	}
}

func TestABoxThatSwitchesOthersHoldsNoValue(t *testing.T) {
	boxes := func(values ...string) *facts.View {
		v := &facts.View{}
		for i, value := range values {
			v.Controls = append(v.Controls, facts.Control{Handle: i + 1, Field: &facts.Field{Type: "checkbox", Value: value}})
		}
		return v
	}
	for other, want := range map[string]bool{"on": true, "": false} {
		before := boxes("", "")
		sent := &Submission{first: &Step{Record: &facts.Record{Control: &before.Controls[0], Before: before, After: boxes("on", other)}}}
		assert.Check(t, switchesOthers(sent, before.Controls[0]) == want, other)
	}
}

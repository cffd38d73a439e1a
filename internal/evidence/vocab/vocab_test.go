package vocab

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestOnlyWholeWordsMatch(t *testing.T) {
	assert.Check(t, Search.In("Search orders") && Search.In("Suchbegriff") && Search.In("商品を検索する"))
	assert.Check(t, !Search.In("Research topic") && !OneTime.In("Postcode") && !OneTime.In("Shipping"))
	assert.Check(t, Next.Begins("» Next page") && Next.Begins("›") && !Next.Begins("What comes next"))
	assert.Check(t, Resting.Is("■ Stop") && !Resting.Is("Stop subscription"))
}

func TestAVerbMayComeLast(t *testing.T) {
	for _, label := range []string{"Artikel hinzufügen", "Nieuwe taak toevoegen", "タスクを追加"} {
		assert.Check(t, Create.Begins(label), label)
	}
	assert.Check(t, Reset.Begins("Filter zurücksetzen") && !Create.Begins("Mark as new") && !Create.Begins("Sie können hier nichts hinzufügen") && !Busy.Begins("Mehr laden"))
}

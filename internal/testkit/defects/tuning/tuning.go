// Package tuning is the part of the corpus that may be looked into while rules are written.
package tuning

import (
	"embed"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

//go:embed *.html
var files embed.FS

type (
	kinds = []labs.SignalKind
	steps = []labs.Action
)

// Apps returns the apps with reported defects, and then the sound ones.
func Apps() []defects.App {
	return slices.Concat([]defects.App{
		equipment, invoices, vorrat, links, cabinet, bakery, rooster, setlist, contacts,
		talks, tarifas, grants, plants, roadtrip, palestra, helpline,
		seedbank, choir, cagnotte, warsztaty, quadro, kenkyu, parcels, forening, lostfound,
		mailbox, vecinos, ablage, teashop, studio, hodiny, klinik, hireshop,
		asetukset, gedung, knitting, marshals, proposals, santier, stugor,
		apiary, moorings, balagh, bento, dokumenty, raovat, sauna, teendok,
		clubwiki, cronpanel, despesas, gudok, marcadores, retsepty, swimlanes, xiangce,
		chorelane, darkroom, rezeptbuch, seatadmin, skimmer, tirelire, trastero, yomikake,
		anglers, buurthuis, faldoni, inkwell, leadbook,
		panelhub, scartoffie, spicerack, tunecrate, veckomat,
		bouquins, guildhall, hofladen, homeport, kitloft,
		motorbook, plugboard, proefglas, spizarka, topicshelf,
	}, sound, ruled)
}

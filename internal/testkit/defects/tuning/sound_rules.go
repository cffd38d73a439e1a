package tuning

import "github.com/humanishtest/humanish/internal/testkit/defects"

// ruled has larger sound apps, whose own rules make them look inconsistent in many ways at once.
var ruled = []defects.App{
	// Cells are derived, an edit changes other cells and moves its row to another tab,
	// a good save warns in red, toasts stay, and a deletion can be undone.
	defects.Sound(files, "newsroom", func(s *defects.Site) {
		s.Table("/articles", `[
			{"title": "The bridge reopens", "slug": "the-bridge-reopens", "section": "News", "desk": "Local", "author": "ir", "body": "Traffic returns on Monday.", "credit": "", "status": "Published", "version": 3, "editor": "Tomas"},
			{"title": "Our new opening hours", "slug": "our-new-opening-hours", "section": "News", "desk": "Local", "author": "ir", "body": "We close at five.", "credit": "Iris", "status": "Published", "version": 1, "editor": "Iris", "pinned": true},
			{"title": "A winter of sequels", "slug": "a-winter-of-sequels", "section": "Culture", "desk": "Film", "author": "to", "body": "Few of them are any good.", "credit": "", "status": "Published", "version": 2, "editor": "Iris"},
			{"title": "Grain prices fall", "slug": "grain-prices-fall", "section": "News", "desk": "World", "author": "to", "body": "Harvests were large.", "credit": "", "status": "Published", "version": 1, "editor": "Tomas"},
			{"title": "Poets at the library", "slug": "poets-at-the-library", "section": "Culture", "desk": "Books", "author": "ir", "body": "Six will read.", "credit": "", "status": "Review", "version": 1, "editor": "Iris"}]`)
	}),
	// Chips widen or hide, the search and the filters replace each other, categories nest,
	// sorts follow a rank, and the total adds a fee and leaves lines out.
	defects.Sound(files, "toolhire", func(s *defects.Site) {
		s.Table("/basket", `[{"name": "Jigsaw", "price": 9}, {"name": "Loppers", "price": 3, "later": true}]`)
		s.Table("/hire", `[{"days": 1}]`)
	}),
	// Each tab is its own form, fields depend on others, and values are rounded up, derived, masked or held back.
	defects.Sound(files, "account", func(s *defects.Site) {
		s.Table("/account", `[{"name": "Lena", "handle": "lena", "email": "lena@studio.example", "country": "Canada", "region": "Quebec",
			"seats": 5, "bank": "", "last4": "4410", "mail": true, "mentions": true, "digest": false, "day": "Monday"}]`)
	}),
	// Amounts are converted, rows sort within groups and are paged by cursor,
	// a new one may land in another tab, and void ones stay listed and are not added up.
	defects.Sound(files, "expenses", func(s *defects.Site) {
		s.Table("/claims", `[
			{"purpose": "Team lunch", "date": "2026-03-04", "kind": "Meals", "amount": 84, "currency": "EUR"},
			{"purpose": "Fair canteen", "date": "2026-04-11", "kind": "Meals", "amount": 190, "currency": "SEK"},
			{"purpose": "Entered twice", "date": "2026-03-04", "kind": "Meals", "amount": 84, "currency": "EUR", "void": true},
			{"purpose": "Depot visit", "date": "2026-02-17", "kind": "Mileage", "amount": 120, "currency": "EUR"},
			{"purpose": "Client call", "date": "2026-05-02", "kind": "Mileage", "amount": 31, "currency": "EUR"},
			{"purpose": "Airport bus", "date": "2026-04-10", "kind": "Travel", "amount": 12, "currency": "GBP"},
			{"purpose": "Night train", "date": "2026-04-12", "kind": "Travel", "amount": 139, "currency": "EUR"},
			{"purpose": "Flight north", "date": "2026-04-10", "kind": "Travel", "amount": 310, "currency": "EUR"},
			{"purpose": "Ferry", "date": "2025-11-20", "kind": "Travel", "amount": 45, "currency": "EUR"}]`)
	}),
}

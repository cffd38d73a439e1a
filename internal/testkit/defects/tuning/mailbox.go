package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// mailbox is a mail client in Vue, with folders, unread counts and drafts.
var mailbox = defects.App{
	Name: "mailbox",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "mailbox.html", on).Page()
		s.Table("/api/mail", `[
			{"folder": "Inbox", "from": "ines@club.example", "subject": "Boat keys", "body": "They hang behind the door.", "unread": true},
			{"folder": "Inbox", "from": "omar@club.example", "subject": "Regatta times", "body": "We start at nine.", "unread": true},
			{"folder": "Inbox", "from": "shop@sails.example", "subject": "Your receipt", "body": "One jib, paid."},
			{"folder": "Archive", "from": "ines@club.example", "subject": "Winter storage", "body": "Shed two is ours.", "starred": true},
			{"folder": "Drafts", "to": "omar@club.example", "cc": "", "subject": "Crew list", "body": "So far we are three."}]`)
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "countAfterMove", Report: "https://github.com/roundcube/roundcubemail/issues/6846",
			What:  "Moving an unread message leaves the folders' unread counts as they were, until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongList}, Names: "inbox|archive|unread|move",
			Steps: steps{labs.Click(labs.Button("Move to Archive").In("Boat keys")), labs.WaitUntil(labs.TextIncludes("Moved to Archive"))},
			Wrong: labs.TextIncludes("Inbox (2 unread)"),
		},
		{
			Switch: "starMarksUnread", Report: "https://github.com/tine20/tine20/issues/1504",
			What:  "Starring a message that is read shows it as unread, until a reload.",
			Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalWrongList, labs.SignalNotSaved}, Names: `\b(un)?star(red)?\b|unread`,
			Steps: steps{labs.Click(labs.Button("Star").In("Your receipt")), labs.WaitFor(labs.Button("Unstar"))},
			Wrong: labs.HasCount(labs.CSS("li.unread"), 3),
		},
		{
			Switch: "deadMarkUnread", Report: "https://github.com/CTemplar/webclient/issues/1370",
			What:  "In an open message, Mark as unread sends a request and does nothing.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalNotSaved, labs.SignalSilentFailure}, Names: "mark as unread",
			Steps: steps{labs.Click(labs.Link("Your receipt")), labs.Click(labs.Button("Mark as unread"))},
			Wrong: labs.TextIncludes("One jib, paid."),
		},
		{
			Switch: "draftAsReply", Report: "https://github.com/nextcloud/mail/issues/481",
			What:  "A draft opens with the user's own address in To, and its recipient in Cc.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput, labs.SignalWrongEffect}, Names: `"(to|cc)"|\bcc\b|draft|me@club`,
			Steps: steps{labs.Click(labs.Link("Drafts")), labs.Click(labs.Link("Crew list")), labs.WaitFor(labs.Field("Cc"))},
			Wrong: labs.HasValue(labs.Field("Cc"), "omar@club.example"),
		},
	},
}

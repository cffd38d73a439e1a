package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// traits are what the parts of a session need to know of a kind of action.
type traits struct {
	perform func(*operator, context.Context, labs.Action) error
	// untargeted says where it goes if it names no target.
	untargeted   destination
	needsPointer bool
	// looks is set if it gives no input, and idle if it does not need the page either.
	looks, idle bool
	// gesture is set if it reaches the page a frame or two after it is acknowledged.
	gesture bool
	// writes is set if its Text is typed.
	writes        bool
	answersDialog bool
}

type destination int

const (
	toPixel destination = iota + 1
	alongPath
	toFocus
)

var actions = map[labs.ActionKind]traits{
	labs.ActionClick:       {perform: (*operator).click, untargeted: toPixel, needsPointer: true},
	labs.ActionDoubleClick: {perform: (*operator).click, untargeted: toPixel, needsPointer: true},
	labs.ActionMove:        {perform: (*operator).hover, untargeted: toPixel, needsPointer: true},
	labs.ActionDrag:        {perform: (*operator).drag, untargeted: alongPath, needsPointer: true},
	labs.ActionScroll:      {perform: (*operator).scroll, needsPointer: true, gesture: true},
	labs.ActionType:        {perform: (*operator).typeInto, untargeted: toFocus, writes: true},
	labs.ActionKeypress:    {perform: (*operator).keypress, untargeted: toFocus},
	labs.ActionFill:        {perform: (*operator).fill, writes: true},
	labs.ActionSelect:      {perform: (*operator).choose},
	labs.ActionCheck:       {perform: (*operator).toggle},
	labs.ActionUncheck:     {perform: (*operator).toggle},
	labs.ActionUpload:      {perform: (*operator).upload},

	labs.ActionAcceptDialog:  {answersDialog: true},
	labs.ActionDismissDialog: {answersDialog: true},

	labs.ActionNavigate: {perform: func(op *operator, ctx context.Context, a labs.Action) error { return op.session.navigate(ctx, a.Text) }},
	labs.ActionBack:     {perform: func(op *operator, ctx context.Context, _ labs.Action) error { return op.session.travel(ctx, -1) }},
	labs.ActionForward:  {perform: func(op *operator, ctx context.Context, _ labs.Action) error { return op.session.travel(ctx, +1) }},

	labs.ActionWaitFor: {perform: func(op *operator, ctx context.Context, a labs.Action) error { return op.session.waitFor(ctx, a) }, looks: true},
	labs.ActionWait: {perform: func(_ *operator, ctx context.Context, a labs.Action) error {
		return pause(ctx, cmp.Or(a.Wait, time.Second))
	}, looks: true, idle: true},
	labs.ActionScreenshot: {perform: func(*operator, context.Context, labs.Action) error { return nil }, looks: true, idle: true},
}

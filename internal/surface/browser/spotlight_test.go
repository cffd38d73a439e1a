package browser_test

import (
	"bytes"
	"image"
	"image/png"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

var _ = inShell("A spotlight", func() {
	const page = `<meta name=viewport content="width=device-width"><style>
			b, button, input, iframe { all: unset; display: inline-block } p { margin: 900px 0 }</style>
		<p><b style="color:#18ff00;background:#180000">NaNa</b>
		<p><button style="color:#28ff00;background:#280000">Twin</button> <button style="color:#28ff00;background:#280000">Twin</button>
		<p>Total: <b style="color:#38ff00;background:#380000">NaN</b>
		<div style="height:80px;overflow:auto"><p><input value="12 Long Stre" style="color:#48ff00;background:#480000"></div>
		<p><iframe srcdoc="<p style='margin-top:900px'><button style='all:unset;color:#58ff00;background:#580000'>Pay</button>" style="width:200px;height:100px"></iframe>
		<div style="position:fixed;inset:0 0 auto;height:60px;background:#680000"></div>
		<script>
			onscroll = () => document.body.append("The page heard of it.");
			onkeydown = () => document.body.append("Scrolled by " + (document.querySelector("div").scrollTop + frames[0].scrollY));
		</script>`

	DescribeTable("boxes what it is asked for, and leaves the page as it was", func(ctx SpecContext, screen option) {
		v := openPage(page, withFrames, screen)
		for _, c := range []struct {
			control labs.Target
			text    string
			red     uint32
		}{
			{text: "NaN", red: 3}, {text: "Long Stre", red: 4}, {control: labs.Button("Pay"), text: "gone", red: 5},
			{control: labs.Target{Role: "button", Name: "Twin", Nth: 2, Of: 2}, red: 2}, {control: labs.Button("Twin")}, {},
		} {
			shot, err := v.Spotlight(ctx, c.control, c.text)
			Expect(err).NotTo(HaveOccurred())
			picture, err := png.Decode(bytes.NewReader(shot.PNG))
			Expect(err).NotTo(HaveOccurred())
			Expect(shot.Box.Empty()).To(Equal(c.red == 0), "%+v", c)
			if inner := shot.Box.Inset(2); c.red != 0 {
				for _, corner := range []image.Point{inner.Min, inner.Max} {
					red, _, _, _ := picture.At(corner.X, corner.Y).RGBA()
					Expect(red>>12).To(Equal(c.red), "%+v at %v", c, shot.Box)
				}
			}
			Expect(*v.peek().ScrollY).To(BeZero())
		}
		Expect(v.text()).NotTo(ContainSubstring("heard"))
		v.do(labs.Press("a"))
		v.sees("Scrolled by 0")
	},
		Entry("on a phone", option(onAPhone)),
		Entry("zoomed", option(func(o *browser.Options) { o.Limits.Zoom = 2 })),
	)
})

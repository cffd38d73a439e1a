package vars

import (
	"crypto/rand"
	"math/big"
	"strings"
)

// NewPassword names a password that differs in every world, and that the usual rules accept.
const NewPassword = "NEW_PASSWORD"

// StrongShape is the shape of NewPassword.
const StrongShape = "AAAAaaaaaaa9999-"

// ShapeOf keeps of a password only what rules ask about: how many capitals, other
// letters, digits and signs it has, and one of those signs.
func ShapeOf(password string) string {
	var capitals, small, digits, signs, sign string
	for _, r := range password {
		switch {
		case 'A' <= r && r <= 'Z':
			capitals += "A"
		case '0' <= r && r <= '9':
			digits += "9"
		case 'a' <= r && r <= 'z' || r > '~':
			small += "a"
		default:
			if sign == "" {
				sign = string(r)
			}
			signs += sign
		}
	}
	if small == "" {
		return capitals + signs + digits
	}
	return capitals + small[1:] + signs + digits + "a" // an app may trim a space at the end
}

// MakeUp returns a random password of that shape.
func MakeUp(shape string) string {
	choices := map[rune]string{'A': "ABCDEFGHJKLMNPQRSTUVWXYZ", 'a': "abcdefghijkmnpqrstuvwxyz", '9': "0123456789"}
	return strings.Map(func(r rune) rune {
		among, ok := choices[r]
		if !ok {
			return r
		}
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(among)))) // the reader never fails
		return rune(among[n.Int64()])
	}, shape)
}

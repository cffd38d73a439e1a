package labs

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Money is an exact amount of US dollars, to a millionth. The zero value is no
// amount at all: an unset cap, or an unknown cost. It differs from USD(0).
type Money struct {
	micros int64
	known  bool
}

// USD returns dollars, rounded to a millionth. An amount that is negative, not
// a number or above a billion is refused by Lab.Validate.
func USD(dollars float64) Money {
	if !(dollars >= 0 && dollars <= 1e9) {
		return Money{micros: -1, known: true}
	}
	return Money{micros: int64(math.Round(dollars * 1e6)), known: true}
}

// MicroUSD returns an amount given in millionths of a dollar.
func MicroUSD(micros int64) Money { return Money{micros: micros, known: true} }

// Known reports whether m is an amount.
func (m Money) Known() bool { return m.known }

// Micros returns m in millionths of a dollar, or 0 if it is not known.
func (m Money) Micros() int64 { return m.micros }

// String returns "$1.50", "$0.000123" or "unknown".
func (m Money) String() string {
	if !m.known {
		return "unknown"
	}
	return "$" + m.decimal(2)
}

func (m Money) decimal(places int) string {
	sign, n := "", m.micros
	if n < 0 {
		sign, n = "-", -n
	}
	fraction := fmt.Sprintf("%06d", n%1e6)
	fraction = fraction[:places] + strings.TrimRight(fraction[places:], "0")
	return strings.TrimSuffix(sign+strconv.FormatInt(n/1e6, 10)+"."+fraction, ".")
}

// MarshalJSON writes dollars as a number, or null if m is not known.
func (m Money) MarshalJSON() ([]byte, error) {
	if !m.known {
		return []byte("null"), nil
	}
	return []byte(m.decimal(0)), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (m *Money) UnmarshalJSON(data []byte) error {
	var dollars *float64
	if err := json.Unmarshal(data, &dollars); err != nil {
		return err
	}
	*m = Money{}
	if dollars != nil {
		*m = USD(*dollars)
	}
	return nil
}

// Caps limits a run. Money caps cover the estimate of model spend; they are no
// promise about an invoice. Unset fields limit nothing.
type Caps struct {
	// PerParticipant and Total are checked after each response and before its
	// actions, so the request that crosses one is still paid for.
	PerParticipant, Total Money
	// Reserve sets each request's worst case aside first, and does not send one
	// that might cross a cap.
	Reserve bool
	// Turns and Tokens limit each session.
	Turns  int
	Tokens int64
	// Jobs limits the billable jobs that a Product may report.
	Jobs *int
}

// Rates are a model's prices for a million tokens.
type Rates struct {
	Input, Output Money
	// Cached and CacheWrite default to Input.
	Cached, CacheWrite Money
	// LongContextAbove, if set, is the input size above which a request pays
	// twice for input and one and a half times for output.
	LongContextAbove int64
	// AsOf is the day on which the prices were read. It is required.
	AsOf time.Time
	// ValidUntil, if set, is the last day for which they are promised.
	ValidUntil time.Time
	// LongInput and LongOutput, if set, are the rates above LongContextAbove.
	// The cache's rates rise in step with the input's.
	LongInput, LongOutput Money
}

// Command genprices appends to the built-in table the prices that are new, have
// changed or are announced in genai-prices (MIT licence), for the current models
// of OpenAI, Anthropic and Google. It needs pip.
//
//	go run ./genprices -release VERSION prices.csv
package main

import (
	"cmp"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
)

func main() {
	version := flag.String("release", "", "the release of genai-prices to read")
	flag.Parse()
	if err := run(*version, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(version, path string) error {
	table, err := download(version)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	added, err := changes(rows, table, time.Now().UTC().Format(time.DateOnly), "list prices, from genai-prices "+version)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(added), file.Sync())
}

// period is a model's rates from a day on: for input, cached input, a cache's write and output.
type period struct {
	From       string
	Base, Long [4]float64
	Above      int64
}

//go:embed dump.py
var dump string

func download(version string) (table map[string][]period, err error) {
	dir, err := os.MkdirTemp("", "genprices")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	pip := exec.Command("python3", "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--target", dir, "genai-prices=="+version)
	if out, err := pip.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pip: %w\n%s", err, out)
	}
	python := exec.Command("python3", "-c", dump)
	python.Env, python.Stderr = append(os.Environ(), "PYTHONPATH="+dir), os.Stderr
	data, err := python.Output()
	if err != nil {
		return nil, err
	}
	return table, json.Unmarshal(data, &table)
}

// The source does not say which models call tools, or are still served.
var (
	current  = regexp.MustCompile(`^(claude-[a-z]+-(4-[5-9]|[5-9])|gemini-(2\.5|[3-9])|gpt-(4\.1|4o|[5-9]))`)
	unsuited = regexp.MustCompile(`audio|image|live|realtime|search|transcribe|tts|:|ft-$`)
)

// The columns of a row.
const longAbove, asOf = 5, 10

// changes returns the rows to append to those that there are: for today, and
// for each later day on which a price begins.
func changes(rows [][]string, table map[string][]period, today, source string) (added [][]string, err error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if !current.MatchString(name) || unsuited.MatchString(name) || budget.Family(name) != name {
			continue
		}
		for i, p := range table[name] {
			if over := i+1 < len(table[name]) && table[name][i+1].From <= today; over {
				continue
			}
			row := slices.Concat([]string{name}, p.rates(), []string{max(p.From, today), source})
			switch was := inForce(slices.Concat(rows, added), name, row[asOf]); {
			case was != nil && covers(was, row):
			case was != nil && was[asOf] == row[asOf]:
				return nil, fmt.Errorf("%s has another price dated %s, and a date names one price; try again the day after", name, was[asOf])
			default:
				added = append(added, row)
			}
		}
	}
	return added, nil
}

func inForce(rows [][]string, name, day string) (found []string) {
	for _, row := range rows {
		if row[0] == name && row[asOf] <= day && (found == nil || row[asOf] > found[asOf]) {
			found = row
		}
	}
	return found
}

// covers reports whether row adds nothing to was. A tier that the source lacks
// is kept, since a cap errs safely on the dear side.
func covers(was, row []string) bool {
	return slices.Equal(was[:longAbove], row[:longAbove]) && (row[longAbove] == "" || slices.Equal(was[:asOf], row[:asOf]))
}

// rates returns the columns from input to longOutput. The long-context rates
// are left blank where they are the usual twice and one and a half times.
func (p period) rates() []string {
	columns := make([]string, 9)
	// A rate that is not given is that of input.
	micros := func(dollars [4]float64) (rates [4]int64) {
		for i, d := range dollars {
			rates[i] = cmp.Or(int64(math.Round(d*1e6)), rates[0])
		}
		return rates
	}
	put := func(at int, rates [4]int64) {
		for i, rate := range rates {
			columns[at+i] = strconv.FormatFloat(float64(rate)/1e6, 'f', -1, 64)
		}
	}
	base, long := micros(p.Base), micros(p.Long)
	if put(0, base); p.Above > 0 {
		columns[4] = strconv.FormatInt(p.Above, 10)
		if long != [4]int64{2 * base[0], 2 * base[1], 2 * base[2], 3 * base[3] / 2} {
			put(5, long)
		}
	}
	return columns
}

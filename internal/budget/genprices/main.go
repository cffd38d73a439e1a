// Command genprices appends to the built-in table the prices that are new or
// have changed in LiteLLM's table (MIT licence), for the models of OpenAI,
// Anthropic and Google that call tools and are still served. It needs pip.
//
//	go run ./genprices -litellm VERSION prices.csv
package main

import (
	"archive/zip"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
)

func main() {
	version := flag.String("litellm", "", "the release of LiteLLM to read")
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
	added, err := changes(rows, table, time.Now().UTC().Format(time.DateOnly), "list prices, from LiteLLM "+version)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(added), file.Sync())
}

type entry map[string]any

func download(version string) (table map[string]entry, err error) {
	dir, err := os.MkdirTemp("", "genprices")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	pip := exec.Command("python3", "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", dir, "litellm=="+version)
	if out, err := pip.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pip: %w\n%s", err, out)
	}
	wheels, _ := filepath.Glob(filepath.Join(dir, "*.whl"))
	wheel, err := zip.OpenReader(cmp.Or(wheels...))
	if err != nil {
		return nil, err
	}
	defer wheel.Close()
	data, err := fs.ReadFile(wheel, "litellm/model_prices_and_context_window_backup.json")
	if err != nil {
		return nil, err
	}
	return table, json.Unmarshal(data, &table)
}

// changes returns the rows to append to those that there are.
func changes(rows [][]string, table map[string]entry, today, source string) (added [][]string, err error) {
	const asOf = 10
	latest := map[string][]string{}
	for _, row := range rows {
		latest[row[0]] = row
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := strings.TrimPrefix(key, "gemini/")
		if e := table[key]; e.current(name, today) {
			row := slices.Concat([]string{name}, e.rates(), []string{today, source})
			switch was := latest[name]; {
			case was != nil && slices.Equal(was[:asOf], row[:asOf]):
			case was != nil && was[asOf] >= today:
				return nil, fmt.Errorf("%s has another price dated %s, and a date names one price; try again the day after", name, was[asOf])
			default:
				added, latest[name] = append(added, row), row
			}
		}
	}
	return added, nil
}

// unsuited matches models for other work, fine-tuned ones, and names that move
// from one model to another.
var unsuited = regexp.MustCompile(`^ft:|audio|search|robotics|gemma|-exp-|-latest$`)

func (e entry) current(name, today string) bool {
	is := func(key string, values ...string) bool { return slices.Contains(values, fmt.Sprint(e[key])) }
	retired, _ := e["deprecation_date"].(string)
	return is("litellm_provider", "openai", "anthropic", "gemini") && is("mode", "chat", "responses") && is("supports_function_calling", "true") &&
		(retired == "" || retired > today) && !unsuited.MatchString(name) && budget.Family(name) == name && e.tier("")[0] > 0
}

// tier returns the four rates whose keys end in suffix, in millionths of a
// dollar for a million tokens.
func (e entry) tier(suffix string) (rates [4]int64) {
	for i, key := range []string{"input_cost_per_token", "cache_read_input_token_cost", "cache_creation_input_token_cost", "output_cost_per_token"} {
		dollars, _ := e[key+suffix].(float64)
		rates[i] = cmp.Or(int64(math.Round(dollars*1e12)), rates[0])
	}
	return rates
}

var longKey = regexp.MustCompile(`^input_cost_per_token(_above_(\d+)k_tokens)$`)

// rates returns the columns from input to longOutput. The long-context rates
// are left blank where they are the usual twice and one and a half times.
func (e entry) rates() []string {
	columns, base := make([]string, 9), e.tier("")
	put := func(at int, rates [4]int64) {
		for i, micros := range rates {
			columns[at+i] = strconv.FormatFloat(float64(micros)/1e6, 'f', -1, 64)
		}
	}
	put(0, base)
	for _, key := range slices.Sorted(maps.Keys(e)) {
		if m := longKey.FindStringSubmatch(key); m != nil {
			columns[4] = m[2] + "000"
			if long := e.tier(m[1]); long != [4]int64{2 * base[0], 2 * base[1], 2 * base[2], 3 * base[3] / 2} {
				put(5, long)
			}
		}
	}
	return columns
}

package gen

import (
	"math/rand/v2"
	"strconv"
)

// Districts of Madhya Pradesh. Their figures are made up.
var districts = []string{
	"Alirajpur", "Anuppur", "Ashoknagar", "Balaghat", "Barwani", "Betul", "Bhind", "Bhopal",
	"Burhanpur", "Chhatarpur", "Chhindwara", "Damoh", "Datia", "Dewas", "Dhar", "Dindori",
	"Guna", "Gwalior", "Harda", "Hoshangabad", "Indore", "Jabalpur", "Jhabua", "Katni",
	"Khandwa", "Khargone", "Mandla", "Mandsaur", "Morena", "Narsinghpur", "Neemuch", "Panna",
	"Raisen", "Rajgarh", "Ratlam", "Rewa", "Sagar", "Satna", "Sehore", "Seoni",
	"Shahdol", "Shajapur", "Sheopur", "Shivpuri", "Sidhi", "Tikamgarh", "Ujjain", "Vidisha",
}

var crops = []struct {
	name  string
	yield float64 // tonnes a hectare, at the usual rain in firstYear
}{{"wheat", 2.8}, {"soybean", 1.2}, {"chickpea", 1.1}}

const (
	firstYear, years = 2000, 24
	dryYear          = 2019
	usualRain        = 950.0
)

// farm makes district,year,crop,rain_mm,tonnes,hectares,irrigated. Yield rises with
// rain and with the years. The dry year is drier in some districts than in others,
// and irrigated land hardly feels it.
func farm(random *rand.Rand, _ int64) source {
	type climate struct{ rain, dryShare, soil, irrigated float64 }
	climates := make([]climate, len(districts))
	for i := range climates {
		climates[i] = climate{
			rain:      float64(750 + random.IntN(400)),
			dryShare:  float64(45+random.IntN(40)) / 100,
			soil:      float64(90+random.IntN(21)) / 100,
			irrigated: float64(5+random.IntN(60)) / 100,
		}
	}
	return func(line []byte) []byte {
		d, year, crop := random.IntN(len(districts)), firstYear+random.IntN(years), crops[random.IntN(len(crops))]
		here := climates[d]
		// The conversions to float64 keep a processor from fusing these operations,
		// which would round differently.
		rain := here.rain + float64(110*noise(random))
		if year == dryYear {
			rain *= here.dryShare
		}
		perMillimetre, irrigated := 0.0007, byte('0')
		if random.Float64() < here.irrigated {
			perMillimetre, irrigated = 0.0001, '1'
		}
		share := here.soil + float64(perMillimetre*(rain-usualRain)) + float64(0.012*float64(year-firstYear)) + float64(0.06*noise(random))
		hectares := 500 + random.Int64N(4500)

		line = append(append(line, districts[d]...), ',')
		line = append(strconv.AppendInt(line, int64(year), 10), ',')
		line = append(append(line, crop.name...), ',')
		line = append(strconv.AppendInt(line, int64(rain), 10), ',')
		line = append(strconv.AppendInt(line, int64(max(share, 0)*crop.yield*float64(hectares)), 10), ',')
		return append(strconv.AppendInt(line, hectares, 10), ',', irrigated)
	}
}

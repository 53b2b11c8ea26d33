package calendar

import "slices"

// merged lists, for a region, those whose clocks have agreed with its own since 1970. The IANA
// database gives them all one history, and so does Java. Go's build adds their older histories
// back, which would put early times in Oslo or Amsterdam an hour or so from Spark's.
var merged = map[string][]string{
	"Africa/Abidjan": {
		"Africa/Accra", "Africa/Bamako", "Africa/Banjul", "Africa/Conakry", "Africa/Dakar", "Africa/Freetown",
		"Africa/Lome", "Africa/Nouakchott", "Africa/Ouagadougou", "Atlantic/Reykjavik", "Atlantic/St_Helena",
	},
	"Africa/Johannesburg": {"Africa/Maseru", "Africa/Mbabane"},
	"Africa/Lagos": {
		"Africa/Bangui", "Africa/Brazzaville", "Africa/Douala", "Africa/Kinshasa", "Africa/Libreville",
		"Africa/Luanda", "Africa/Malabo", "Africa/Niamey", "Africa/Porto-Novo",
	},
	"Africa/Maputo": {
		"Africa/Blantyre", "Africa/Bujumbura", "Africa/Gaborone", "Africa/Harare", "Africa/Kigali",
		"Africa/Lubumbashi", "Africa/Lusaka",
	},
	"Africa/Nairobi": {
		"Africa/Addis_Ababa", "Africa/Asmara", "Africa/Dar_es_Salaam", "Africa/Djibouti", "Africa/Kampala",
		"Africa/Mogadishu", "Indian/Antananarivo", "Indian/Comoro", "Indian/Mayotte",
	},
	"America/Panama":  {"America/Atikokan", "America/Cayman"},
	"America/Phoenix": {"America/Creston"},
	"America/Puerto_Rico": {
		"America/Anguilla", "America/Antigua", "America/Aruba", "America/Blanc-Sablon", "America/Curacao",
		"America/Dominica", "America/Grenada", "America/Guadeloupe", "America/Montserrat", "America/Port_of_Spain",
		"America/St_Kitts", "America/St_Lucia", "America/St_Thomas", "America/St_Vincent", "America/Tortola",
	},
	"America/Toronto":      {"America/Nassau"},
	"Asia/Bangkok":         {"Asia/Phnom_Penh", "Asia/Vientiane", "Indian/Christmas"},
	"Asia/Dubai":           {"Asia/Muscat", "Indian/Mahe", "Indian/Reunion"},
	"Asia/Kuching":         {"Asia/Brunei"},
	"Asia/Qatar":           {"Asia/Bahrain"},
	"Asia/Riyadh":          {"Antarctica/Syowa", "Asia/Aden", "Asia/Kuwait"},
	"Asia/Singapore":       {"Asia/Kuala_Lumpur"},
	"Asia/Yangon":          {"Indian/Cocos"},
	"Europe/Belgrade":      {"Europe/Ljubljana", "Europe/Sarajevo", "Europe/Skopje", "Europe/Zagreb"},
	"Europe/Berlin":        {"Europe/Copenhagen", "Europe/Oslo", "Europe/Stockholm"},
	"Europe/Brussels":      {"Europe/Amsterdam", "Europe/Luxembourg"},
	"Europe/London":        {"Europe/Guernsey", "Europe/Isle_of_Man", "Europe/Jersey"},
	"Europe/Paris":         {"Europe/Monaco"},
	"Europe/Zurich":        {"Europe/Vaduz"},
	"Indian/Maldives":      {"Indian/Kerguelen"},
	"Pacific/Auckland":     {"Antarctica/McMurdo"},
	"Pacific/Guadalcanal":  {"Pacific/Pohnpei"},
	"Pacific/Guam":         {"Pacific/Saipan"},
	"Pacific/Pago_Pago":    {"Pacific/Midway"},
	"Pacific/Port_Moresby": {"Antarctica/DumontDUrville", "Pacific/Chuuk"},
	"Pacific/Tarawa":       {"Pacific/Funafuti", "Pacific/Majuro", "Pacific/Wake", "Pacific/Wallis"},
}

// historyOf returns the region whose history a region has.
func historyOf(name string) string {
	for region, others := range merged {
		if slices.Contains(others, name) {
			return region
		}
	}
	return name
}

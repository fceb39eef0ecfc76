#pragma once

// What the commands report: as text for a person, and as a tree for to_json().

#include <string>

#include "neutral/io/run.h"
#include "neutral/io/summary_parts.h"

namespace neutral::io {

Value step_tree(const StepReport& step);
Value totals_tree(const Totals& totals, const Mesh& mesh);
Value zone_tally_tree(const Zone& zone, const ZoneTally& tally);
/// Each option that bears on the run, with the value that `settled` gives it.
Value config_tree(const Deck& deck, const Options& settled);

Value run_tree(const Deck& deck, const RunRecord& record, double total_seconds);
std::string run_text(const Deck& deck, const RunRecord& record, double total_seconds);
/// Its totals and zones alone.
std::string results_text(const Deck& deck, const RunRecord& record);

Value check_tree(const Deck& deck);
std::string check_text(const Deck& deck);

/// What this build, this machine and the plug-ins offer.
Value offer_tree(const Plugins& plugins);
std::string offer_text(const Plugins& plugins);

}  // namespace neutral::io

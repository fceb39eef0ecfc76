#pragma once

// The file of the program's checkpoint. It has a header, then an HDF5 file with the record of the run so far, and then
// the solver's own checkpoint: a piece from each rank. The header holds a hash of the record, as each piece does of
// itself. All ranks must see the file, and all calls are collective.

#include <functional>

#include "neutral/io/deck.h"

namespace neutral::io {

/// Throws BadInput unless the deck's checkpoint can be written, and would replace nothing but another checkpoint.
void require_checkpoint_place(const Deck& deck, const NamedFile& file);

/// An older file stays as it is until this one is whole. Only the first rank calls `write_record`.
void write_checkpoint(const Deck& deck, const NamedFile& file, const Solver& solver,
                      const std::function<void(Hdf5Writer&)>& write_record);

/// Restarts the solver, or throws BadInput. The file's record is then known to be sound, and HDF5 can open it.
void read_checkpoint(const Deck& deck, const NamedFile& file, Solver& solver);

/// 'cannot go on from "FILE": REASON'
BadInput restart_refusal(const NamedFile& file, std::string_view reason);

}  // namespace neutral::io

#pragma once

#include "core/base/text.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace reeve {

/// Definitions that have a `name`, in the order written. Names are compared folded.
template <class IdType, class T>
class NamedTable {
public:
    /// The id of the definition with that name, which is added if it is new.
    IdType declare(const std::string& name) {
        const auto [found, added] = ids_.try_emplace(foldedName(name), IdType(items_.size()));
        if (added)
            items_.emplace_back().name = name;
        return found->second;
    }

    /// Adds one even if its name differs from another's only in spelling, as a game's names may.
    IdType add(const std::string& name) {
        ids_.try_emplace(foldedName(name), IdType(items_.size()));
        items_.emplace_back().name = name;
        return IdType(items_.size() - 1);
    }
    IdType find(std::string_view name) const {
        const auto found = ids_.find(foldedName(name));
        return found == ids_.end() ? IdType() : found->second;
    }

    /// Empty for no id.
    std::string nameOf(IdType id) const { return id ? items_[id.index].name : std::string(); }
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        all.reserve(items_.size());
        for (const T& item : items_)
            all.push_back(item.name);
        return all;
    }

    T& operator[](IdType id) { return items_[id.index]; }
    const T& operator[](IdType id) const { return items_[id.index]; }
    IdType idOf(const T& item) const { return IdType(&item - items_.data()); }
    std::vector<IdType> ids() const {
        std::vector<IdType> all;
        all.reserve(items_.size());
        for (const T& item : items_)
            all.push_back(idOf(item));
        return all;
    }
    std::size_t size() const { return items_.size(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }

private:
    std::vector<T> items_;
    std::unordered_map<std::string, IdType> ids_;
};

/// A counter that rises, in both the original and the copy, whenever it is copied.
class CopyCounter {
public:
    CopyCounter() = default;
    CopyCounter(const CopyCounter& other) noexcept : number_(++other.number_) {}
    CopyCounter& operator=(const CopyCounter& other) noexcept {
        number_ = ++other.number_;
        return *this;
    }

    std::uint64_t now() const { return number_.load(std::memory_order_relaxed); }

private:
    /// Several threads may copy one keyframe.
    mutable std::atomic<std::uint64_t> number_ = 1;
};

/// A long list whose copies share chunks until one of them writes, so that a keyframe costs only what changed.
template <class T, int ChunkBits>
class ChunkedTable {
public:
    static constexpr std::size_t chunkSize = std::size_t{1} << ChunkBits;

    ChunkedTable() = default;
    explicit ChunkedTable(std::size_t size)
        : chunks_((size + chunkSize - 1) / chunkSize, {std::make_shared<T[]>(chunkSize)}), size_(size) {}

    std::size_t size() const { return size_; }
    const T& operator[](std::size_t at) const { return chunks_[at >> ChunkBits].items.get()[at & (chunkSize - 1)]; }

    /// May move the item's whole chunk, so earlier references into the table go stale.
    T& edit(std::size_t at) {
        Chunk& chunk = chunks_[at >> ChunkBits];
        if (chunk.ownedAt != copies_.now())
            makeOwn(chunk);
        return chunk.items.get()[at & (chunkSize - 1)];
    }

    void push(T item) {
        if (size_ == chunks_.size() * chunkSize)
            chunks_.push_back({std::make_shared<T[]>(chunkSize)});
        edit(size_++) = std::move(item);
    }

    /// Calls `visit(index)` for every item in a chunk that is not shared with `other`.
    template <class Visit>
    void forEachUnshared(const ChunkedTable& other, const Visit& visit) const {
        for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk)
            if (chunk >= other.chunks_.size() || chunks_[chunk].items != other.chunks_[chunk].items)
                for (std::size_t at = chunk * chunkSize; at < std::min(size_, (chunk + 1) * chunkSize); ++at)
                    visit(at);
    }

    /// The memory that this table holds and `other` does not.
    std::size_t bytesBeyond(const ChunkedTable& other) const {
        std::size_t bytes = chunks_.capacity() * sizeof(chunks_[0]);
        for (std::size_t chunk = 0; chunk < chunks_.size(); ++chunk)
            if (chunk >= other.chunks_.size() || chunks_[chunk].items != other.chunks_[chunk].items)
                bytes += chunkSize * sizeof(T);
        return bytes;
    }

private:
    struct Chunk {
        std::shared_ptr<T[]> items;
        /// The copy count at which this table last held the chunk alone. It saves reading the chunk's use count, a
        /// cache miss, at each edit.
        std::uint64_t ownedAt = 0;
    };

    void makeOwn(Chunk& chunk) {
        if (chunk.items.use_count() > 1) {
            auto own = std::make_shared<T[]>(chunkSize);
            std::copy_n(chunk.items.get(), chunkSize, own.get());
            chunk.items = std::move(own);
        }
        chunk.ownedAt = copies_.now();
    }

    std::vector<Chunk> chunks_;
    CopyCounter copies_;
    std::size_t size_ = 0;
};

} // namespace reeve

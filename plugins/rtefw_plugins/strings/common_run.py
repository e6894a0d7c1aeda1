"""The length of the longest run of characters that two texts share."""

# Below this length the built-in search wins, although its time is quadratic.
_LONG = 1_500


def longest_common_run(shorter: str, longer: str) -> int:
    return (_by_search if len(shorter) < _LONG else _by_automaton)(shorter, longer)


def _by_search(shorter: str, longer: str) -> int:
    """Only a run longer than the best so far matters, so a window of that length slides along `shorter`."""
    best, end, last = 0, 1, len(shorter)
    while end <= last:
        half = best // 2
        if shorter[end - half - 1 : end] not in longer:
            # No window that holds this one's second half can match either.
            end += best - half + 1
            continue
        if shorter[end - best - 1 : end] in longer:
            best += 1
        end += 1
    return best


def _by_automaton(shorter: str, longer: str) -> int:
    moves, links, lengths = _suffix_automaton(shorter)
    state = run = best = 0
    for character in longer:
        while state and character not in moves[state]:
            state = links[state]
            run = lengths[state]
        if character in moves[state]:
            state, run = moves[state][character], run + 1
            best = max(best, run)
    return best


def _suffix_automaton(text: str) -> tuple[list[dict[str, int]], list[int], list[int]]:
    """Each state's moves, suffix link and longest string, in linear time (Blumer et al. 1985)."""
    moves: list[dict[str, int]] = [{}]
    links, lengths, last = [-1], [0], 0

    def add_state(own_moves: dict[str, int], link: int, length: int) -> int:
        moves.append(own_moves)
        links.append(link)
        lengths.append(length)
        return len(moves) - 1

    for character in text:
        state, last = last, add_state({}, 0, lengths[last] + 1)
        while state >= 0 and character not in moves[state]:
            moves[state][character] = last
            state = links[state]
        if state < 0:
            continue
        links[last] = following = moves[state][character]
        if lengths[following] > lengths[state] + 1:
            clone = add_state(dict(moves[following]), links[following], lengths[state] + 1)
            links[following] = links[last] = clone
            while state >= 0 and moves[state].get(character) == following:
                moves[state][character] = clone
                state = links[state]
    return moves, links, lengths

#!/bin/sh
# Moves exactly the planned slots, while the cluster serves requests. Read it before you run it.
# It changes nothing unless the cluster is healthy and matches the plan, and it skips what an earlier run did.
# It adds and removes primaries only: give a new shard its replicas, and remove those of an old one, yourself.
#
#   CLI           the client and its options, as in CLI='PROGRAM --tls'
#   ATOMIC=no     move key by key, even between nodes that have atomic migration (Valkey 9)
#   MIGRATE_AUTH  when moving key by key, 'AUTH password' or 'AUTH2 user password'
set -eu
CLI=${CLI:-PROGRAM}

die() { printf '%s\n' "$@" >&2; exit 1; }
at() ( node=$1; shift; $CLI -e -h "${node%:*}" -p "${node##*:}" "$@" )
node_id() { at "$1" cluster myid; }

# Tries a command for a minute or more.
await() {
  tries=0
  until said=$("$@" 2>&1); do
    [ $((tries += 1)) -lt 300 ] || die "$said" "Gave up waiting for: $*"
    sleep 0.2
  done
}

# The addresses of the live nodes that $1 knows, among those whose flags match $2.
peers() {
  at "$1" cluster nodes | awk -v flag="$2" '$3 ~ flag && $3 !~ /fail(,|$)|handshake|noaddr/ { sub(/[@,].*/, "", $2); print $2 }'
}

# The slots from $2 to $3 that $1 owns, one a line.
owned() {
  at "$1" cluster nodes | awk -v first="$2" -v last="$3" '$3 ~ /myself/ {
    for (i = 9; i <= NF; i++) if ($i !~ /^\[/) {
      n = split($i, ends, "-")
      for (slot = ends[1] + 0; slot <= ends[n] + 0; slot++) if (slot >= first + 0 && slot <= last + 0) print slot
    }
  }'
}
owns() { [ $(($(owned "$@" | wc -l))) -eq $(($3 - $2 + 1)) ]; }
knows() { at "$1" cluster nodes | grep -v handshake | grep -q "^$2 "; }
serves() { at "$1" cluster info | grep -q cluster_state:ok; }
agreed() { $CLI --cluster check "$1"; }

healthy() {
  said=$(agreed "$1" 2>&1) ||
    die "$said" "Nothing was changed. If a run was cut short, close its open slots with: PROGRAM --cluster fix $1"
}

# Stops unless slots $3 to $4 are on $1, or already on $2.
expect() {
  at "$2" role | head -n 1 | grep -qx master || die "$2 is not a live primary. Nothing was changed."
  [ $(($({ owned "$1" "$3" "$4"; owned "$2" "$3" "$4"; } | wc -l))) -eq $(($4 - $3 + 1)) ] ||
    die "Slots $3-$4 are not on $1: the plan is out of date, or an earlier step is missing. Nothing was changed."
}

# Adds the empty node $1 to the cluster of $2, and waits until it and every other node know each other.
admit() {
  new=$(node_id "$1")
  knows "$2" "$new" && did="already had" || did=added
  [ "$did" != added ] || said=$($CLI --cluster add-node "$1" "$2" 2>&1) || die "$said"
  for peer in $(peers "$2" .); do
    await knows "$peer" "$new"
    await knows "$1" "$(node_id "$peer")"
  done
  await serves "$1"
  echo "$did $1"
}

# Sends the commands on standard input to $1, and stops unless every reply matches $2.
send() {
  replies=$(at "$1") || die "$replies"
  [ -n "$replies" ] || die "$1 did not answer."
  ! printf '%s\n' "$replies" | grep -Ev "^($2|)\$" >&2 || die "$1 refused a command."
}
each() { for slot in $batch; do echo "cluster $1 $slot $2"; done; }

# Has $1 set the slots in $batch to $2. Valkey gives up if a replica is slow or roles change, and asking again is safe.
mark() {
  for _ in 1 2 3 4 5; do
    said=$(each setslot "$2" | send "$1" "${3:-OK}" 2>&1) && return
    printf '%s\n' "$said" | grep -Eq '^(NOREPLICAS|UNBLOCKED)' || break
  done
  die "$said"
}

# Moves the slots in $batch from $1 to $2. Keys stay in the client's own quoting, which is safe for any bytes.
carry() {
  mark "$2" "importing $from"
  mark "$1" "migrating $to"
  while :; do
    keys=$(each getkeysinslot 100 | at "$1" --no-raw)
    commands=$(printf '%s\n' "$keys" | TARGET="${2%:*} ${2##*:}" awk '
      /^ *1\) "/ { printf "\nmigrate %s \"\" 0 60000 %s keys", ENVIRON["TARGET"], ENVIRON["MIGRATE_AUTH"] }
      sub(/^ *[0-9]+\) "/, "\"") { printf " %s", $0; next }
      !/^\(empty/ { print > "/dev/stderr"; exit 1 }')
    [ -n "$commands" ] || break
    printf '%s\n' "$commands" | send "$1" 'OK|NOKEY'
  done
  mark "$2" "node $to"
  # A node that loses its last slot may already have become a replica.
  for peer in "$1" $(peers "$2" '^master'); do mark "$peer" "node $to" 'OK|.*SETSLOT only with.*'; done
}

is_atomic() { [ "${ATOMIC:-yes}" != no ] && at "$1" cluster getslotmigrations >/dev/null 2>&1; }
is_busy() { at "$1" cluster getslotmigrations | sed -n '/^state$/{n;p;}' | grep -Eqv '^(success|failed|cancelled)$'; }

# Moves slots $3 to $4 from $1 to $2.
move() {
  left=$(owned "$1" "$3" "$4")
  if [ -n "$left" ]; then
    from=$(node_id "$1")
    to=$(node_id "$2")
    if is_atomic "$1" && is_atomic "$2"; then
      ranges=$(echo "$left" | awk 'NR == 1 || $1 != last + 1 { printf "%s %s ", last, $1 } { last = $1 } END { print last }')
      echo "cluster migrateslots slotsrange $ranges node $to" | send "$1" OK
      while is_busy "$1"; do sleep 0.2; done
      owns "$2" "$3" "$4" || die "Slots $3-$4 did not move. CLUSTER GETSLOTMIGRATIONS on $1 says why."
    else
      echo "$left" | xargs -n 64 | while read -r batch; do carry "$1" "$2"; done
    fi
  fi
  await owns "$2" "$3" "$4"
  if [ -n "$left" ]; then echo "moved slots $3-$4 from $1 to $2"; else echo "slots $3-$4 were already on $2"; fi
}

# Removes $1 from the cluster of $2. The client refuses if it still owns slots.
retire() {
  old=$(node_id "$1")
  await agreed "$2"
  ! knows "$2" "$old" || said=$($CLI --cluster del-node "$2" "$old" 2>&1) || die "$said"
  echo "removed $1"
}

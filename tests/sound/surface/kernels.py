"""Compiled steps that the subjects share.

A cap is a row (nx, ny, nz, g), and hides {x : x·n > g} of its atom's unit sphere. Atom i owns the caps from starts[i]
to starts[i + 1]. The kernels return each atom's exposed fraction, and compute in the precision of the caps.
"""

import numpy as np
from numba import njit

compiled = njit(cache=True, error_model="numpy")


@compiled
def overlapping_pairs(xyz, radii, order, along):
    """Return (atom, other), sorted, for all spheres that overlap; `order` sorts the coordinate `along`."""
    n = len(radii)
    x, y, z, r, along = xyz[order, 0], xyz[order, 1], xyz[order, 2], radii[order], along[order]
    ends = np.searchsorted(along, along + (r + (r.max() if n else 0.0)), side="right")
    excess, found = np.empty(n), []
    for a in range(n):
        xs, ys, zs, rs = x[a + 1 : ends[a]], y[a + 1 : ends[a]], z[a + 1 : ends[a]], r[a + 1 : ends[a]]
        xa, ya, za, ra = x[a], y[a], z[a], r[a]
        for k in range(len(xs)):
            excess[k] = (xs[k] - xa) ** 2 + (ys[k] - ya) ** 2 + (zs[k] - za) ** 2 - (rs[k] + ra) ** 2
        for k in range(len(xs)):
            if excess[k] < 0:
                found.append((order[a], order[a + 1 + k]))
    atom, other = np.empty(2 * len(found), np.int64), np.empty(2 * len(found), np.int64)
    for k, (i, j) in enumerate(found):
        atom[2 * k], other[2 * k], atom[2 * k + 1], other[2 * k + 1] = i, j, j, i
    other, atom = _counting_sort(other, atom, n)
    return _counting_sort(atom, other, n)


@compiled
def _counting_sort(keys, values, n):
    place = np.zeros(n + 1, np.int64)
    for key in keys:
        place[key + 1] += 1
    place = np.cumsum(place)
    sorted_keys, sorted_values = np.empty_like(keys), np.empty_like(values)
    for k, key in enumerate(keys):
        sorted_keys[place[key]], sorted_values[place[key]] = key, values[k]
        place[key] += 1
    return sorted_keys, sorted_values


@compiled
def caps_of(xyz, radii, atom, other):
    """Return the cap of each pair: g ≤ −1 hides all, and g ≥ 1 nothing. Of identical spheres the first is exposed."""
    caps = np.zeros((len(atom), 4), xyz.dtype)
    for k in range(len(atom)):
        i, j = atom[k], other[k]
        x, y, z = xyz[j, 0] - xyz[i, 0], xyz[j, 1] - xyz[i, 1], xyz[j, 2] - xyz[i, 2]
        d, r, s = np.sqrt(x * x + y * y + z * z), radii[i], radii[j]
        if d * r == 0:
            caps[k, 2], caps[k, 3] = 1, -2 if s > r or (s == r and j < i) else 2
        else:
            caps[k, 0], caps[k, 1], caps[k, 2] = x / d, y / d, z / d
            caps[k, 3] = (d * d + (r - s) * (r + s)) / ((d + d) * r)
    return caps


@compiled
def shrake_rupley(starts, caps, points):
    """Count the `points[3, m]` that no cap hides."""
    x, y, z = points[0], points[1], points[2]
    exposed, hidden = np.empty(len(starts) - 1), np.empty(len(x), np.int32)
    for i in range(len(exposed)):
        hidden[:] = 0
        for c in range(starts[i], starts[i + 1]):
            nx, ny, nz, g = caps[c, 0], caps[c, 1], caps[c, 2], caps[c, 3]
            for k in range(len(x)):
                hidden[k] |= x[k] * nx + y[k] * ny + z[k] * nz > g
            if (c - starts[i]) % 8 == 7 and hidden.sum() == len(x):
                break
        exposed[i] = 1 - hidden.sum() / len(x)
    return exposed


@compiled
def shrake_rupley_in_place(starts, other, xyz, radii, points):
    """Count exposed points as the textbook does: put each in space, and measure its distance to each neighbour."""
    exposed = np.zeros(len(radii))
    for i in range(len(radii)):
        near = other[starts[i] : starts[i + 1]].copy()
        for u in points:
            x, y, z = xyz[i, 0] + radii[i] * u[0], xyz[i, 1] + radii[i] * u[1], xyz[i, 2] + radii[i] * u[2]
            for k, j in enumerate(near):
                dx, dy, dz = x - xyz[j, 0], y - xyz[j, 1], z - xyz[j, 2]
                if dx * dx + dy * dy + dz * dz < radii[j] * radii[j]:
                    near[k], near[0] = near[0], j  # likely to hide the next point too
                    break
            else:
                exposed[i] += 1
    return exposed / len(points)


@compiled
def lee_richards(starts, caps, heights, weights):
    """Sum the exposed part of the ring at each height."""
    real = caps.dtype.type
    zero, turn = real(0), real(2 * np.pi)
    exposed = np.zeros(len(starts) - 1)
    room = np.empty((3, len(caps) + 1), caps.dtype)
    cosines, begin, end = room[0], room[1], room[2]
    for i in range(len(exposed)):
        own = caps[starts[i] : starts[i + 1]]
        own = own[np.argsort(own[:, 3])]  # big caps first, so that a buried ring is found early
        lean = np.maximum(np.sqrt(own[:, 0] ** 2 + own[:, 1] ** 2), real(1e-20))
        bearing, level, rise = np.arctan2(own[:, 1], own[:, 0]), own[:, 3] / lean, own[:, 2] / lean
        for s, z in enumerate(heights):
            ring, buried = np.sqrt(max(real(1) - z * z, real(1e-20))), False
            for c in range(len(own)):
                cosines[c] = (level[c] - rise[c] * z) / ring
                buried |= cosines[c] <= -1
            if buried:
                continue
            begin[0], end[0], count = 0, turn, 1  # the arcs that are still exposed
            for c in range(len(own)):
                if count and cosines[c] < 1:
                    half = np.arccos(cosines[c])
                    first = bearing[c] - half + (turn if bearing[c] < half else zero)
                    for low in (first, first - turn):
                        high = low + half + half
                        for k in range(count - 1, -1, -1):
                            if low <= begin[k] and end[k] <= high:
                                count -= 1
                                begin[k], end[k] = begin[count], end[count]
                            elif begin[k] < low and high < end[k]:
                                begin[count], end[count], end[k] = high, end[k], low
                                count += 1
                            elif low <= begin[k] < high:
                                begin[k] = high
                            elif low < end[k] <= high:
                                end[k] = low
            for k in range(count):
                exposed[i] += weights[s] * ((end[k] - begin[k]) / turn)
    return exposed


@compiled
def power_cell(starts, caps, same):
    """Return exact fractions, from the faces of the convex cell that the caps' planes cut out of a cube.

    A point of the sphere is in the cell if the ray beyond it leaves the cell once more than it enters. So the area is
    the signed solid angle of what lies outside the sphere of all faces. Planes closer than `same` are one.
    """
    exposed = np.ones(len(starts) - 1)
    planes = np.empty((len(caps) + 6, 4), caps.dtype)
    corners = np.empty((2, 2 * len(caps) + 32, 2), caps.dtype)
    for i in range(len(exposed)):
        own = caps[starts[i] : starts[i + 1]]
        if len(own) and own[:, 3].min() <= -1:
            exposed[i] = 0
        elif len(own):
            count, total = _distinct_planes(own, same, planes), caps.dtype.type(0)
            for face in range(count):
                total += _face_outside(planes, count, face, corners)
            exposed[i] = max(total / (4 * np.pi), 0)
    return exposed


@compiled
def _distinct_planes(caps, same, planes):
    count = 0
    for c in np.argsort(caps[:, 3]):
        new, k = caps[c, 3] < 1 - same, count - 1
        while new and k >= 0 and caps[c, 3] - planes[k, 3] < same:
            new = (
                abs(caps[c, 0] - planes[k, 0]) + abs(caps[c, 1] - planes[k, 1]) + abs(caps[c, 2] - planes[k, 2]) > same
            )
            k -= 1
        if new:
            for k in range(4):
                planes[count, k] = caps[c, k]
            count += 1
    planes[count : count + 6] = 0
    for side in range(6):
        planes[count + side, side // 2], planes[count + side, 3] = (-1) ** side, 1
    return count + 6


@compiled
def _face_outside(planes, count, face, corners):
    """Clip a square in one plane by all the others, and return the solid angle of its part outside the sphere."""
    real = planes.dtype.type
    zero, one = real(0), real(1)
    x, y, z, g = planes[face, 0], planes[face, 1], planes[face, 2], planes[face, 3]
    sign = one if z >= 0 else -one
    q = -one / (sign + z)  # a frame in the plane, after Duff and others (2017)
    ux, uy, uz, vx, vy, vz = one + sign * x * x * q, sign * x * y * q, -sign * x, x * y * q, sign + y * y * q, -y
    for k in range(4):
        corners[0, k, 0], corners[0, k, 1] = 2 if k < 2 else -2, 2 if 0 < k < 3 else -2
    now, size = 0, 4
    for j in range(count):
        if j == face:
            continue
        # Clipping by the difference of the planes makes two faces that nearly coincide agree on their common edge.
        side = one if planes[j, 0] * x + planes[j, 1] * y + planes[j, 2] * z >= 0 else -one
        dx, dy, dz = planes[j, 0] - side * x, planes[j, 1] - side * y, planes[j, 2] - side * z
        a, b = dx * ux + dy * uy + dz * uz, dx * vx + dy * vy + dz * vz
        c = planes[j, 3] - side * g - g * (dx * x + dy * y + dz * z)
        kept, farthest = 0, zero
        s0, t0 = corners[now, size - 1, 0], corners[now, size - 1, 1]
        h0 = a * s0 + b * t0 - c
        for k in range(size):
            s1, t1 = corners[now, k, 0], corners[now, k, 1]
            h1 = a * s1 + b * t1 - c
            if (h0 > 0) != (h1 > 0):
                part = h0 / (h0 - h1)
                s, t = s0 + part * (s1 - s0), t0 + part * (t1 - t0)
                corners[1 - now, kept, 0], corners[1 - now, kept, 1] = s, t
                kept, farthest = kept + 1, max(farthest, s * s + t * t)
            if h1 <= 0:
                corners[1 - now, kept, 0], corners[1 - now, kept, 1] = s1, t1
                kept, farthest = kept + 1, max(farthest, s1 * s1 + t1 * t1)
            s0, t0, h0 = s1, t1, h1
        now, size = 1 - now, kept
        if size < 3 or farthest + g * g <= 1:
            return zero
    total = zero
    for k in range(size):
        last = k - 1 if k else size - 1
        total += _edge_outside(g, corners[now, last, 0], corners[now, last, 1], corners[now, k, 0], corners[now, k, 1])
    return total


@compiled
def _edge_outside(g, s0, t0, s1, t1):
    """Return the signed solid angle, outside the sphere, of the triangle from an edge to the foot of its plane."""
    length = np.hypot(s1 - s0, t1 - t0)
    total = zero = length - length
    if length == 0:
        return zero
    ds, dt = (s1 - s0) / length, (t1 - t0) / length
    offset, start = s0 * dt - t0 * ds, s0 * ds + t0 * dt
    p, nearest = abs(offset), g * g + offset * offset
    chord = np.sqrt(max(type(g)(1) - nearest, zero))
    for a, b in ((start, min(start + length, -chord)), (max(start, chord), start + length)):
        if b > a:
            total += g * (np.arctan2(b, p) - np.arctan2(a, p))
            total -= np.arctan2(g * b, p * np.sqrt(nearest + b * b)) - np.arctan2(g * a, p * np.sqrt(nearest + a * a))
    return total if offset >= 0 else -total

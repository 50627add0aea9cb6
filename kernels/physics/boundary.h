/* The boundary conditions. The normal points out of the fluid; `given` is indexed by Given. */
#pragma once

#include "kernels/physics/interface.h"

KERNEL_FUNCTION State boundary_given_state(const real given[GIVEN_COUNT])
{
    return state_from_primitive(given[GIVEN_RHO], &given[GIVEN_U], given[GIVEN_P]);
}

/* From the Riemann invariants along the normal. */
KERNEL_FUNCTION State boundary_far_field(const State *inner, const State *far, const Normal *normal)
{
    const real inner_speed = normal_dot(normal, inner->velocity);
    const real far_speed = normal_dot(normal, far->velocity);
    const real factor = real_splat(2 / (GAMMA - 1));
    const real inner_sound = state_sound_speed(inner), far_sound = state_sound_speed(far);

    const mask leaving = inner_speed >= real_splat(0), entering = inner_speed < real_splat(0);
    const mask supersonic = real_abs(far_speed) >= far_sound;
    const real outgoing = real_select(supersonic & entering, real_fma(factor, far_sound, far_speed),
                                      real_fma(factor, inner_sound, inner_speed));
    const real incoming =
        real_select(supersonic & leaving, real_fma(-factor, inner_sound, inner_speed),
                    real_fma(-factor, far_sound, far_speed));
    const real speed = real_splat(0.5) * (outgoing + incoming);
    const real sound = real_splat((GAMMA - 1) / 4) * (outgoing - incoming);

    /* Entropy and the tangential velocity are carried from upstream. */
    const real ratio = sound / real_select(leaving, inner_sound, far_sound);
    const real density = real_select(leaving, inner->conserved[DENSITY], far->conserved[DENSITY]) *
                         real_pow(ratio * ratio, real_splat(1 / (GAMMA - 1)));
    const real change = speed - real_select(leaving, inner_speed, far_speed);
    real velocity[DIMENSIONS];
    EACH (d, DIMENSIONS)
        velocity[d] = normal_add(normal, d, change,
                                 real_select(leaving, inner->velocity[d], far->velocity[d]));
    return state_from_primitive(density, velocity, density * sound * sound / real_splat(GAMMA));
}

KERNEL_FUNCTION State boundary_total_inflow(const State *inner, const real given[GIVEN_COUNT])
{
    const real expansion =
        real_pow(inner->pressure / given[GIVEN_PT], real_splat((GAMMA - 1) / GAMMA));
    const real kinetic = real_max(given[GIVEN_CP_TT] * (real_splat(1) - expansion), real_splat(0));
    const real density =
        real_splat(GAMMA / (GAMMA - 1)) * inner->pressure / (given[GIVEN_CP_TT] - kinetic);

    const real degree = real_splat(3.14159265358979323846 / 180);
    const real theta = given[GIVEN_THETA] * degree, phi = given[GIVEN_PHI] * degree;
    const real speed = real_sqrt(kinetic + kinetic);
    const real in_plane = DIMENSIONS == 3 ? speed * real_sin(phi) : speed;
    const real velocity[3] = {in_plane * real_cos(theta), in_plane * real_sin(theta),
                              speed * real_cos(phi)};
    return state_from_primitive(density, velocity, inner->pressure);
}

/* The interior's density, with the wall's velocity plus `slip` times the interior's relative one:
 * -1 mirrors the flow and 0 sticks it to the wall. */
KERNEL_FUNCTION State boundary_no_slip(int type, const State *inner, const real given[GIVEN_COUNT],
                                       double slip)
{
    const int isothermal = type == BOUNDARY_ISOTHERMAL_WALL;
    const real density = inner->conserved[DENSITY];
    real velocity[DIMENSIONS];
    EACH (d, DIMENSIONS) {
        const real wall = isothermal ? given[GIVEN_U + d] : real_splat(0);
        velocity[d] = real_fma(real_splat(slip), inner->velocity[d] - wall, wall);
    }
    const real pressure = isothermal
                              ? real_splat((GAMMA - 1) / GAMMA) * density * given[GIVEN_CP_TW]
                              : inner->pressure;
    return state_from_primitive(density, velocity, pressure);
}

KERNEL_FUNCTION State boundary_slip_wall(const State *inner, const Normal *normal)
{
    const real reversal = real_splat(-2) * normal_dot(normal, inner->velocity);
    State mirrored = *inner;
    EACH (d, DIMENSIONS) {
        mirrored.velocity[d] = normal_add(normal, d, reversal, inner->velocity[d]);
        mirrored.conserved[MOMENTUM + d] = inner->conserved[DENSITY] * mirrored.velocity[d];
    }
    return mirrored;
}

KERNEL_FUNCTION int boundary_is_no_slip(int type)
{
    return type == BOUNDARY_ADIABATIC_WALL || type == BOUNDARY_ISOTHERMAL_WALL;
}

/* The outer state of the Riemann problem. */
KERNEL_FUNCTION State boundary_ghost(int type, const State *inner, const Normal *normal,
                                     const real given[GIVEN_COUNT])
{
    switch (type) {
    case BOUNDARY_SUPERSONIC_INFLOW:
        return boundary_given_state(given);
    case BOUNDARY_SUPERSONIC_OUTFLOW:
        return *inner;
    case BOUNDARY_FAR_FIELD: {
        const State far = boundary_given_state(given);
        return boundary_far_field(inner, &far, normal);
    }
    case BOUNDARY_SLIP_WALL:
        return boundary_slip_wall(inner, normal);
    case BOUNDARY_VELOCITY_INFLOW:
        return state_from_primitive(given[GIVEN_RHO], &given[GIVEN_U], inner->pressure);
    case BOUNDARY_TOTAL_INFLOW:
        return boundary_total_inflow(inner, given);
    case BOUNDARY_PRESSURE_OUTFLOW:
        return state_from_primitive(inner->conserved[DENSITY], inner->velocity, given[GIVEN_P]);
    default:
        return boundary_no_slip(type, inner, given, -1);
    }
}

KERNEL_FUNCTION State boundary_common_solution(int type, const State *inner, const State *ghost,
                                               const real given[GIVEN_COUNT])
{
    return boundary_is_no_slip(type) ? boundary_no_slip(type, inner, given, 0) : *ghost;
}

/* Takes the normal part out of the temperature's gradient, so that no heat crosses. */
KERNEL_FUNCTION void boundary_insulate(const State *wall, const Normal *normal, Gradient *gradient)
{
    const ScaledGradient scaled = state_scaled_gradient(wall, gradient);
    const real through = normal_dot(normal, scaled.internal_energy);
    EACH (d, DIMENSIONS)
        gradient->of[ENERGY][d] = normal_add(normal, d, -through, gradient->of[ENERGY][d]);
}

/* The other types take the gradient as zero, or have no viscous flux. */
KERNEL_FUNCTION int boundary_reads_gradient(int type)
{
    return VISCOUS && (type == BOUNDARY_SUPERSONIC_OUTFLOW || type == BOUNDARY_TOTAL_INFLOW ||
                       boundary_is_no_slip(type));
}

/* Per unit area. `gradient` is the interior's, and is read only if boundary_reads_gradient. */
KERNEL_FUNCTION void boundary_common_flux(int type, const State *inner, Gradient *gradient,
                                          const Normal *normal, const real given[GIVEN_COUNT],
                                          real flux[VARIABLES])
{
    const State ghost = boundary_ghost(type, inner, normal, given);
    riemann_flux(inner, &ghost, normal, flux);
    if (VISCOUS && type != BOUNDARY_SLIP_WALL && !boundary_is_no_slip(type))
        interface_add_penalty(inner, &ghost, flux);
    if (!boundary_reads_gradient(type))
        return;
    const State common = boundary_common_solution(type, inner, &ghost, given);
    if (type == BOUNDARY_ADIABATIC_WALL)
        boundary_insulate(&common, normal, gradient);
    flux_add_viscous_through(&common, gradient, normal, real_splat(1), flux);
}

// A periodic square of quads, for configs/vortex.ini.
//   gmsh -2 meshes/vortex.geo
DefineConstant[ cells = 24 ];
side = 16;

Point(1) = {-side/2, -side/2, 0};
edge[] = Extrude {side, 0, 0} { Point{1}; Layers{cells}; };
square[] = Extrude {0, side, 0} { Curve{edge[1]}; Layers{cells}; Recombine; };

Physical Curve("periodic_x_l") = {Abs(square[3])};
Physical Curve("periodic_x_r") = {Abs(square[2])};
Physical Curve("periodic_y_l") = {edge[1]};
Physical Curve("periodic_y_r") = {square[0]};
Physical Surface("fluid") = {square[1]};

// The periodic cube from -pi to pi in hexes, for configs/taylor-green.ini.
//   gmsh -3 meshes/taylor-green.geo
DefineConstant[ cells = 12 ];

Point(1) = {-Pi, -Pi, -Pi};
edge[] = Extrude {2*Pi, 0, 0} { Point{1}; Layers{cells}; };
square[] = Extrude {0, 2*Pi, 0} { Curve{edge[1]}; Layers{cells}; Recombine; };
cube[] = Extrude {0, 0, 2*Pi} { Surface{square[1]}; Layers{cells}; Recombine; };

Physical Surface("periodic_x_l") = {cube[5]};
Physical Surface("periodic_x_r") = {cube[3]};
Physical Surface("periodic_y_l") = {cube[2]};
Physical Surface("periodic_y_r") = {cube[4]};
Physical Surface("periodic_z_l") = {square[1]};
Physical Surface("periodic_z_r") = {cube[0]};
Physical Volume("fluid") = {cube[1]};

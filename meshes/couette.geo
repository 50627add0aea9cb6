// A channel of height 1, periodic along its length, for configs/couette.ini.
//   gmsh -2 meshes/couette.geo
DefineConstant[ cells = 4 ];
length = 2;

Point(1) = {0, 0, 0};
edge[] = Extrude {length, 0, 0} { Point{1}; Layers{cells}; };
channel[] = Extrude {0, 1, 0} { Curve{edge[1]}; Layers{cells}; Recombine; };

Physical Curve("periodic_x_l") = {Abs(channel[3])};
Physical Curve("periodic_x_r") = {Abs(channel[2])};
Physical Curve("fixed-wall") = {edge[1]};
Physical Curve("moving-wall") = {channel[0]};
Physical Surface("fluid") = {channel[1]};

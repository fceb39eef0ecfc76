# The rough shape of elastic scattering on hydrogen, for shield.toml. It is not evaluated data.
# energy_eV barns
1.0e-2 20.0
1.0e4 19.0
1.0e5 13.0
3.0e5 8.0
1.0e6 4.3
3.0e6 2.3
1.0e7 0.9
2.0e7 0.5

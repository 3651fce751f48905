// run: -S --passes=promote,clean-up,switches,clean-up,switch-tables,clean-up --emit=ir
void play(char note, char length);

void from_a_chain(char key)
{
    if (key == 1) play(60, 4);
    else if (key == 2) play(62, 4);
    else if (key == 3) play(64, 4);
    else if (key == 4) play(65, 4);
    else if (key == 6) play(69, 4);
    else if (key == 7) play(key, 8);
}
